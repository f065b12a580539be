fn main() {
    for n in std::env::args().skip(1) {
        let c = nq_par::count(n.parse().unwrap(), &nq_par::Options::new()).unwrap();
        println!("{c:?}");
    }
}
