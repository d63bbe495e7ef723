//! `effect` declarations: fragment shaders over the finished picture.

use super::problems::{Fields, Problems};
use super::{Declaration, Declare, Schema};
use crate::fault::Fault;
use crate::limits;
use crate::pack::decode;
use crate::values::{Callback, Checked, Data, DataValue, parse_color};
use std::sync::{Arc, OnceLock};

pub const FIELDS: [&str; 2] = ["file", "values"];

/// What every effect begins with. The last of `moonbox_values` has the size and the time.
const PREAMBLE: &str = include_str!("effect.frag");

const OWN_NAMES: [&str; 7] = ["at", "effect", "picture", "pixel", "size", "texel", "time"];

/// As the shader gets each value, whatever its type.
pub type Uniform = [f32; 4];

pub struct Effect {
    pub shader: Arc<Shader>,
    pub values: Vec<UniformSource>,
}

pub enum UniformSource {
    Fixed(Uniform),
    /// It gives a number for each frame.
    Computed(Callback),
}

pub struct Shader {
    pub name: String,
    /// The whole program, in GLSL ES 1.00.
    pub source: String,
    /// The pack's own part of that, and how many lines come before it.
    text: String,
    lines_before: u32,
    label: String,
    /// Only a graphics driver can compile a shader, so the window notes a mistake here.
    failure: OnceLock<Fault>,
}

/// Drivers write `0:12(5): error: ...`, `ERROR: 0:12: ...` or `0(12) : error ...`. Gives the line and the cause.
fn parse_complaint(complaint: &str) -> Option<(u32, &str)> {
    let (_, rest) =
        complaint.split_once("0:").filter(|_| !complaint.starts_with("0(")).or(complaint.split_once("0("))?;
    let digits = rest.split(|letter: char| !letter.is_ascii_digit()).next()?;
    let (_, cause) = rest.split_once(':')?;
    Some((digits.parse().ok()?, cause.trim().trim_start_matches("error: ")))
}

impl Shader {
    pub fn failure(&self) -> Option<&Fault> {
        self.failure.get()
    }

    /// Takes what the driver has said.
    pub fn note_failure(&self, log: &str) {
        let is_an_error = |line: &&str| line.to_lowercase().contains("error");
        let complaint = log.lines().find(is_an_error).unwrap_or(log).trim();
        let (line, cause) = parse_complaint(complaint).unwrap_or((0, complaint));
        let fault = Fault::new(format!("the effect `{}` does not compile: {cause}", self.name)).in_file(&self.label);
        let own_lines = 1..=self.text.lines().count() as u32;
        let fault = match line.saturating_sub(self.lines_before) {
            line if own_lines.contains(&line) => fault.at_line(&self.text, line, None),
            _ => fault.with_help(
                "it must define vec4 effect(vec2 at), and no value may be named as a word of GLSL".to_owned(),
            ),
        };
        _ = self.failure.set(fault);
    }
}

/// With the number of its components.
fn read_value(data: &Data) -> Checked<(UniformSource, usize)> {
    let numbers = match &data.value {
        DataValue::Function(callback) => return Ok((UniformSource::Computed(*callback), 1)),
        DataValue::Text(_) => data.read(parse_color)?.map(|channel| f64::from(channel) / 255.0).to_vec(),
        _ => data.items()?.iter().map(Data::number).collect::<Checked<_>>()?,
    };
    if !(1..=4).contains(&numbers.len()) {
        return Err(data.expected("a number, a list of up to four, a colour or a function"));
    }
    let uniform = std::array::from_fn(|index| numbers.get(index).map_or(0.0, |&number| number as f32));
    Ok((UniformSource::Fixed(uniform), numbers.len()))
}

fn is_identifier(name: &str) -> bool {
    let is_a_word = name.bytes().all(|letter| letter.is_ascii_alphanumeric() || letter == b'_');
    is_a_word && name.starts_with(|first: char| first.is_ascii_alphabetic())
}

/// With its label.
fn read_text(file: &Data, problems: &Problems) -> Checked<(String, String)> {
    let sources = problems.sources;
    let pack = sources.pack_at(file.place.pos);
    let label = sources.asset_label(pack, file.text()?);
    let bytes = sources.asset(pack, file.text()?).map_err(|fault| file.problem(fault))?;
    let text = decode(&bytes, &label).map_err(|fault| file.problem(fault))?;
    if text.len() > limits::SHADER_BYTES || text.contains('\0') {
        return Err(file.error(format!("a shader is a text of at most {} bytes", limits::SHADER_BYTES)));
    }
    Ok((text, label))
}

pub fn read(declared: &Declaration, problems: &Problems) -> Checked<Effect> {
    let fields = problems.fields(&declared.table, &FIELDS);
    let file = fields.get("file").ok_or_else(|| declared.table.error("an effect needs a `file`"))?;
    let (text, label) = read_text(file, problems)?;

    let mut values = Vec::new();
    let mut head = PREAMBLE.to_owned();
    let mut assignments = String::new();
    for (index, (name, data)) in fields.read("values", Data::entries).unwrap_or_default().into_iter().enumerate() {
        if index == limits::EFFECT_VALUES || !is_identifier(name) {
            let most = limits::EFFECT_VALUES;
            return Err(data.error(format!("an effect has up to {most} values, named in letters, digits and `_`")));
        }
        if OWN_NAMES.contains(&name) || name.starts_with("moonbox_") {
            return Err(data.error(format!("every shader has `{name}` already, so a value needs another name")));
        }
        let (value, components) = read_value(data)?;
        head += &format!("{} {name};\n", ["float", "vec2", "vec3", "vec4"][components - 1]);
        assignments += &format!("{name} = moonbox_values[{index}].{}; ", &"xyzw"[..components]);
        values.push(value);
    }
    let main = format!("void main() {{ moonbox_begin(); {assignments}gl_FragColor = vec4(effect(texel).rgb, 1.0); }}");
    let shader = Shader {
        name: declared.name.clone(),
        source: format!("{head}{text}\n{main}\n"),
        lines_before: head.lines().count() as u32,
        text,
        label,
        failure: OnceLock::new(),
    };
    Ok(Effect { shader: Arc::new(shader), values })
}

/// The `effects` of the game or a scene, if it says.
pub fn read_names(fields: &Fields, schema: &Schema) -> Option<Vec<usize>> {
    let data = fields.raw("effects")?;
    let read = || match data.items()? {
        _ if data.is_false() => Ok(Vec::new()),
        names if names.len() <= limits::EFFECTS => {
            names.iter().map(|name| schema.read(Declare::Effect, name)).collect()
        }
        _ => Err(data.problem(Fault::past_limit(format!("at most {} effects can be on at once", limits::EFFECTS)))),
    };
    fields.problems.ok(read())
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_drivers_complaint_has_its_line() {
        for complaint in ["0:20(5): error: no `x`", "ERROR: 0:20: no `x`", "0(20) : error: no `x`"] {
            assert_eq!(super::parse_complaint(complaint), Some((20, "no `x`")), "{complaint}");
        }
    }
}
