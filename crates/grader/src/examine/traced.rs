//! An instrumented copy of a program. It is built when a judge first asks to run it.

use std::sync::{Arc, OnceLock};

use crate::build::{BuildError, Builder, Program, Sources, Variant};
use crate::source::Family;
use crate::trace::{Reach, Site, instrument};

pub struct TracedCopy<'a> {
    builder: &'a Builder<'a>,
    sources: &'a Sources,
    family: Option<Family>,
    /// What came of each of [`Self::ways`].
    built: [OnceLock<Result<Option<TracedProgram>, BuildError>>; 3],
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
            built: Default::default(),
        }
    }

    /// Makes the likeliest build, for a caller that has a core to spare.
    pub fn build_ahead(&self) {
        self.builds().next();
    }

    /// Returns `None` if the copy cannot be made, or does not build.
    pub fn get(&self) -> Option<&TracedProgram> {
        self.builds()
            .map_while(|build| build.as_ref().ok())
            .flatten()
            .next()
    }

    /// Fails if the machine failed while the copy was being built, which must not cost the student.
    pub fn finish(self) -> Result<(), BuildError> {
        let mut builds = self.built.into_iter().filter_map(OnceLock::into_inner);
        builds.try_for_each(|build| build.map(drop))
    }

    /// Whether [`Self::finish`] is sure to fail.
    pub fn has_build_error(&self) -> bool {
        self.built
            .iter()
            .filter_map(OnceLock::get)
            .any(Result::is_err)
    }

    /// The ways of making the copy, to be tried in order, each with whether its units are joined.
    fn strategies(&self) -> impl Iterator<Item = (Reach, bool)> {
        let joined =
            (self.builder.can_join_units(self.sources)).then_some((Reach::Everything, true));
        joined
            .into_iter()
            .chain([(Reach::Everything, false), (Reach::Grids, false)])
    }

    /// Each build is made when the iterator first reaches it.
    fn builds(&self) -> impl Iterator<Item = &Result<Option<TracedProgram>, BuildError>> {
        (self.strategies().zip(&self.built))
            .map(|((reach, is_joined), built)| built.get_or_init(|| self.build(reach, is_joined)))
    }

    fn build(&self, reach: Reach, is_joined: bool) -> Result<Option<TracedProgram>, BuildError> {
        let Some(copy) = (self.family).and_then(|family| instrument(self.sources, family, reach))
        else {
            return Ok(None);
        };
        let build = if is_joined {
            Builder::build_joined
        } else {
            Builder::build
        };
        let program = build(self.builder, &copy.sources, Variant::Traced)?.program;
        Ok(program.ok().map(|program| TracedProgram {
            program,
            sites: copy.sites,
        }))
    }
}
