//! Shell completions and the man page, both made from the arguments.

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use crate::cli::exit::Status;
use crate::cli::print;

pub fn completions(mut cli: Command, shell: Shell) -> anyhow::Result<Status> {
    let mut script = vec![];
    clap_complete::generate(shell, &mut cli, "nq-par", &mut script);
    print::write(script)?;
    Ok(Status::Done)
}

/// One page for all commands, so that there is only one file to install.
pub fn man_page(cli: Command, examples: &[(&str, &str)], statuses: &str) -> anyhow::Result<Status> {
    let mut cli = cli.disable_help_subcommand(true);
    cli.build();
    let (man, mut page) = (Man::new(cli.clone()), vec![]);
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;

    let mut roff = Roff::new();
    roff.control("SH", ["EXAMPLES"]);
    for &(command, purpose) in examples {
        roff.control("TP", []).text([bold(command)]).text([roman(purpose)]);
    }
    roff.control("SH", ["EXIT STATUS"]).text([roman(statuses)]).to_writer(&mut page)?;
    man.render_options_section(&mut page)?;

    for command in cli.get_subcommands().filter(|command| command.get_name() != "count") {
        let title = format!("NQ-PAR {}", command.get_name().to_uppercase());
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        Roff::new().control("SH", [title.as_str()]).text([roman(about)]).to_writer(&mut page)?;
        let (man, mut sections) = (Man::new(command.clone()), vec![]);
        man.render_synopsis_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        page.extend(String::from_utf8(sections)?.replace("\n.SH ", "\n.SS ").bytes());
    }
    print::write(page)?;
    Ok(Status::Done)
}
