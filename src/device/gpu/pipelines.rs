//! The ways in which quads are drawn.

use super::Gl;
use crate::render::Quad;
use macroquad::miniquad::{
    self, BlendFactor, BlendState, BlendValue, BufferLayout, Equation, PipelineParams, ShaderError, ShaderId,
    ShaderMeta, ShaderSource, UniformBlockLayout, UniformDesc, UniformType, VertexAttribute, VertexFormat, VertexStep,
};

fn blending(ink: BlendFactor) -> PipelineParams {
    let behind = BlendFactor::OneMinusValue(BlendValue::SourceAlpha);
    let with = |ink| Some(BlendState::new(Equation::Add, ink, behind));
    PipelineParams { color_blend: with(ink), alpha_blend: with(BlendFactor::One), ..PipelineParams::default() }
}

pub fn premultiplied_blending() -> PipelineParams {
    blending(BlendFactor::One)
}

#[derive(Clone, Copy)]
pub enum Pipeline {
    Sprites,
    /// Sprites that are multiplied by a light map.
    Lit,
    Multiply,
    /// Sprites with any other blend mode.
    Blend,
    Lights,
    Enlarge,
    EnlargeAsLeds,
}

/// Its attributes are a corner of the unit square, and a [`Quad`].
pub fn for_quads(
    gl: Gl,
    fragment: &str,
    meta: ShaderMeta,
    params: PipelineParams,
    is_instanced: bool,
) -> Result<(ShaderId, miniquad::Pipeline), ShaderError> {
    let shader = gl.new_shader(ShaderSource::Glsl { vertex: include_str!("../quad.vert"), fragment }, meta)?;
    let step_func = if is_instanced { VertexStep::PerInstance } else { VertexStep::PerVertex };
    let layouts = [
        BufferLayout::default(),
        BufferLayout { step_func, stride: size_of::<Quad>() as i32, ..BufferLayout::default() },
    ];
    let attributes = [
        VertexAttribute::with_buffer("unit", VertexFormat::Float2, 0),
        VertexAttribute::with_buffer("corner", VertexFormat::Float2, 1),
        VertexAttribute::with_buffer("across", VertexFormat::Float2, 1),
        VertexAttribute::with_buffer("down", VertexFormat::Float2, 1),
        VertexAttribute::with_buffer("region", VertexFormat::Short4, 1),
        VertexAttribute::with_buffer("color", VertexFormat::Byte4, 1),
        VertexAttribute::with_buffer("manner", VertexFormat::Byte4, 1),
    ];
    Ok((shader, gl.new_pipeline(&layouts, &attributes, shader, params)))
}

impl Pipeline {
    pub const ALL: [Self; 7] =
        [Self::Sprites, Self::Lit, Self::Multiply, Self::Blend, Self::Lights, Self::Enlarge, Self::EnlargeAsLeds];

    fn fragment_shader(self) -> String {
        let (sprite, enlarge) = (include_str!("../sprite.frag"), include_str!("../screen.frag"));
        let with = |shader: &str, name: &str| shader.replacen("precision", &format!("#define {name}\nprecision"), 1);
        match self {
            Self::Sprites | Self::Multiply => sprite.to_owned(),
            Self::Lit => with(sprite, "LIT"),
            Self::Blend => include_str!("../blend.frag").to_owned(),
            Self::Lights => include_str!("../light.frag").to_owned(),
            Self::Enlarge => enlarge.to_owned(),
            Self::EnlargeAsLeds => with(enlarge, "LED"),
        }
    }

    pub fn build(self, gl: Gl, is_instanced: bool) -> miniquad::Pipeline {
        let uniforms = vec![
            UniformDesc::new("to_clip", UniformType::Float4),
            UniformDesc::new("picture_size", UniformType::Float2),
            UniformDesc::new("inverted", UniformType::Float1),
        ];
        let mut images = vec!["picture".to_owned()];
        if matches!(self, Self::Blend | Self::Lit) {
            images.push("backdrop".to_owned());
        }
        let meta = ShaderMeta { uniforms: UniformBlockLayout { uniforms }, images };
        let params = match self {
            Self::Enlarge | Self::EnlargeAsLeds => PipelineParams::default(),
            Self::Multiply => blending(BlendFactor::Value(BlendValue::DestinationColor)),
            Self::Sprites | Self::Lit | Self::Blend | Self::Lights => premultiplied_blending(),
        };
        let (_, pipeline) =
            for_quads(gl, &self.fragment_shader(), meta, params, is_instanced).expect("the shaders compile");
        pipeline
    }
}
