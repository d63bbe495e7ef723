//! Prints the results as the two tables of docs/performance.md.

/// Comparisons are printed as they come, and the figures that stand alone at the end.
pub struct Report {
    figure_rows: Vec<String>,
}

/// Milliseconds, with fewer decimals the more there are.
fn time(ms: f64) -> String {
    let decimals = if ms < 20.0 { 3 } else { 0 };
    format!("{ms:.decimals$} ms")
}

impl Report {
    pub fn begin() -> Self {
        println!("| Case | Moonbox | Compared with | Its time | Ratio |\n|---|---|---|---|---|");
        Self { figure_rows: Vec::new() }
    }

    /// The ratio is always Moonbox's time over the other time, so that lower is better in every row.
    pub fn compare(&mut self, case: &str, our_ms: f64, other: &str, other_ms: f64) {
        let ratio = our_ms / other_ms;
        let decimals = if ratio < 0.1 { 3 } else { 2 };
        println!("| {case} | {} | {other} | {} | {ratio:.decimals$} |", time(our_ms), time(other_ms));
    }

    pub fn figure(&mut self, what: &str, value: String) {
        self.figure_rows.push(format!("| {what} | {value} |"));
    }

    pub fn finish(self) {
        if !self.figure_rows.is_empty() {
            println!("\n| Measure | Moonbox |\n|---|---|\n{}", self.figure_rows.join("\n"));
        }
    }
}
