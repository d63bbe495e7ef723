//! Compiles the packs' own shaders, and draws with them.

use super::game::whole;
use super::pipelines::for_quads;
use super::{Buffer, Gl, Painter};
use crate::collision::Vec2;
use crate::content::{Shader, Uniform};
use crate::limits::EFFECT_VALUES;
use crate::render::EffectPass;
use crate::system::Log;
use macroquad::miniquad::{
    Pipeline, PipelineParams, ShaderError, ShaderId, ShaderMeta, TextureId, UniformBlockLayout, UniformDesc,
    UniformType,
};
use std::sync::Arc;

#[repr(C)]
struct Uniforms {
    to_clip: [f32; 4],
    values: [Uniform; EFFECT_VALUES + 1],
}

struct Program {
    /// The newest version.
    shader: Arc<Shader>,
    /// The last one that compiled.
    compiled: Option<(ShaderId, Pipeline)>,
}

impl Program {
    fn delete(&mut self, gl: Gl) {
        if let Some((shader, pipeline)) = self.compiled.take() {
            gl.delete_pipeline(pipeline);
            gl.delete_shader(shader);
        }
    }

    fn compile(&mut self, gl: Gl, is_instanced: bool) {
        let uniforms = vec![
            UniformDesc::new("to_clip", UniformType::Float4),
            UniformDesc::new("moonbox_values", UniformType::Float4).array(EFFECT_VALUES + 1),
        ];
        let meta = ShaderMeta { uniforms: UniformBlockLayout { uniforms }, images: vec!["picture".to_owned()] };
        match for_quads(gl, &self.shader.source, meta, PipelineParams::default(), is_instanced) {
            Ok(compiled) => {
                self.delete(gl);
                self.compiled = Some(compiled);
            }
            Err(_) if self.shader.failure().is_some() => {}
            Err(error) => {
                self.shader.note_failure(&match error {
                    ShaderError::CompilationError { error_message: log, .. } | ShaderError::LinkError(log) => log,
                    other => other.to_string(),
                });
                self.shader.failure().inspect(|fault| Log::terminal().write(fault));
            }
        }
    }
}

/// Those of the effects that are on.
#[derive(Default)]
pub struct Programs(Vec<Program>);

impl Programs {
    pub fn keep_those_of(&mut self, gl: Gl, effects: &[EffectPass]) {
        let is_off = |program: &mut Program| effects.iter().all(|effect| effect.shader.name != program.shader.name);
        for mut program in self.0.extract_if(.., is_off) {
            program.delete(gl);
        }
    }

    fn pipeline_for(&mut self, gl: Gl, shader: &Arc<Shader>, is_instanced: bool) -> Option<Pipeline> {
        let known = self.0.iter().position(|program| program.shader.name == shader.name);
        if known.is_none() {
            self.0.push(Program { shader: shader.clone(), compiled: None });
        }
        let last = self.0.len() - 1;
        let program = &mut self.0[known.unwrap_or(last)];
        if known.is_none() || !Arc::ptr_eq(&program.shader, shader) {
            program.shader = shader.clone();
            program.compile(gl, is_instanced);
        }
        program.compiled.map(|(_, pipeline)| pipeline)
    }
}

impl Painter {
    /// Call it inside the game's pass. `picture` is a copy of what that has.
    pub(super) fn draw_effect(
        &mut self,
        gl: Gl,
        effect: &EffectPass,
        picture: TextureId,
        size: Vec2,
        to_clip: [f32; 4],
    ) {
        if let Some(pipeline) = self.programs.pipeline_for(gl, &effect.shader, self.is_instanced) {
            let uniforms = Uniforms { to_clip, values: effect.values };
            self.submit(gl, (pipeline, &uniforms), &[picture], Buffer::Enlargement, &[whole(size)]);
        }
    }
}
