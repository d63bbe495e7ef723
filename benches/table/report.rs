//! Prints the results as the two tables of benches/README.md, and then how they stand against our targets.

/// Comparisons are printed as they come, and the figures that stand alone at the end.
pub struct Report {
    figure_rows: Vec<String>,
    target_rows: Vec<String>,
}

/// A row that has been printed.
pub struct Row<'a> {
    report: &'a mut Report,
    case: String,
    value: f64,
}

/// Milliseconds, with fewer decimals the more there are.
fn time(ms: f64) -> String {
    match ms {
        ..20.0 => format!("{ms:.3} ms"),
        ..2000.0 => format!("{ms:.0} ms"),
        _ => format!("{:.1} s", ms / 1000.0),
    }
}

impl Row<'_> {
    /// The most that the ratio or the time should be.
    pub fn target(self, most: f64) {
        let verdict = if self.value <= most { "met" } else { "MISSED" };
        self.report.target_rows.push(format!("| {} | {:.2} | {most} | {verdict} |", self.case, self.value));
    }
}

impl Report {
    pub fn begin() -> Self {
        println!("| Case | Moonbox | Compared with | Its time | Ratio |\n|---|---|---|---|---|");
        Self { figure_rows: Vec::new(), target_rows: Vec::new() }
    }

    /// The ratio is always Moonbox's time over the other time, so that lower is better in every row.
    pub fn compare(&mut self, case: &str, our_ms: f64, other: &str, other_ms: f64) -> Row<'_> {
        let ratio = our_ms / other_ms;
        let decimals = if ratio < 0.1 { 3 } else { 2 };
        println!("| {case} | {} | {other} | {} | {ratio:.decimals$} |", time(our_ms), time(other_ms));
        Row { report: self, case: format!("{case}, against {other}"), value: ratio }
    }

    pub fn figure(&mut self, what: &str, value: String) {
        self.figure_rows.push(format!("| {what} | {value} |"));
    }

    /// A time that a person waits for, and the most that it should be.
    pub fn milliseconds(&mut self, what: &str, ms: f64, most: f64) {
        self.figure(what, if ms < 20.0 { format!("{ms:.0} ms") } else { time(ms) });
        Row { report: self, case: format!("{what}, in ms"), value: ms }.target(most);
    }

    pub fn finish(self) {
        if !self.figure_rows.is_empty() {
            println!("\n| Measure | Moonbox |\n|---|---|\n{}", self.figure_rows.join("\n"));
        }
        if !self.target_rows.is_empty() {
            println!("\n| Target | Measured | At most | |\n|---|---|---|---|\n{}", self.target_rows.join("\n"));
        }
    }
}
