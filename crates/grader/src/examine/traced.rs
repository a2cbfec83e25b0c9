//! An instrumented copy of a program. It is built when a judge first asks to run it.

use std::sync::{Arc, OnceLock};

use crate::build::{BuildError, Builder, Program, Sources, Variant};
use crate::source::Family;
use crate::trace::{Reach, Site, instrument};

pub struct TracedCopy<'a> {
    builder: &'a Builder<'a>,
    sources: &'a Sources,
    family: Option<Family>,
    built: OnceLock<Result<Option<TracedProgram>, BuildError>>,
}

pub struct TracedProgram {
    pub program: Program,
    pub sites: Arc<[Site]>,
}

impl<'a> TracedCopy<'a> {
    pub fn new(builder: &'a Builder<'a>, sources: &'a Sources, family: Option<Family>) -> Self {
        Self {
            builder,
            sources,
            family,
            built: OnceLock::new(),
        }
    }

    /// Returns `None` if the copy cannot be made, or does not build.
    pub fn get(&self) -> Option<&TracedProgram> {
        self.built
            .get_or_init(|| self.build())
            .as_ref()
            .ok()?
            .as_ref()
    }

    /// Fails if the machine failed while the copy was being built, which must not cost the student.
    pub fn finish(self) -> Result<(), BuildError> {
        self.built.into_inner().transpose().map(drop)
    }

    fn build(&self) -> Result<Option<TracedProgram>, BuildError> {
        for reach in [Reach::Everything, Reach::Grids] {
            let Some(copy) = self
                .family
                .and_then(|family| instrument(self.sources, family, reach))
            else {
                break;
            };
            let build = self.builder.build(&copy.sources, Variant::Traced)?;
            if let Ok(program) = build.program {
                return Ok(Some(TracedProgram {
                    program,
                    sites: copy.sites,
                }));
            }
        }
        Ok(None)
    }
}
