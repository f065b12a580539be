# Reads pairs of old and new seconds, and prints cells of the table of regress.sh.
#
# The ratio is the median over the pairs. Its interval is that of the sign test, which assumes
# nothing of the noise, and which a few disturbed runs cannot move.

function insert(list, value,    i) {
  for (i = NR; i > 1 && list[i - 1] > value; i--) list[i] = list[i - 1]
  list[i] = value
}

function median(list) {
  return (list[int((NR + 1) / 2)] + list[int(NR / 2) + 1]) / 2
}

{
  insert(old, $1 + 0)
  insert(new, $2 + 0)
  insert(ratios, $2 / $1)
}

END {
  # The most pairs that can be cut off each end with a chance of at most 0.5% of losing the median.
  chance = tail = 0.5 ^ NR
  for (cut = 0; tail + chance * (NR - cut) / (cut + 1) <= 0.005; cut++) {
    chance *= (NR - cut) / (cut + 1)
    tail += chance
  }
  low = ratios[cut + 1]
  high = ratios[NR - cut]
  limit = 1 + threshold / 100
  verdict = low > limit ? "SLOWER" : high <= limit ? "ok" : "unclear"
  printf "%d | %.3f | %.3f | %.2f | %.2f to %.2f | %s\n", NR, median(old), median(new), median(ratios), low, high, verdict
}
