//! Manages the *traced copy* of a program: a copy with added code that records what its search
//! does. The copy is compiled when a judge first asks to run it. If full instrumentation does not
//! compile, a more limited kind is tried.

use std::sync::{Arc, OnceLock};

use crate::build::{BuildError, Builder, Program, Sources, Variant};
use crate::source::Family;
use crate::trace::{InstrumentationScope, TraceSite, instrument};

pub struct TracedCopy<'a> {
    builder: &'a Builder<'a>,
    sources: &'a Sources,
    family: Option<Family>,
    /// The result of each of [`Self::strategies`], once it has been tried.
    built: [OnceLock<Result<Option<TracedProgram>, BuildError>>; 3],
}

pub struct TracedProgram {
    pub program: Program,
    pub sites: Arc<[TraceSite]>,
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

    /// Compiles the copy in advance with the first strategy. Call this on a spare thread.
    pub fn build_ahead(&self) {
        self.builds().next();
    }

    /// Returns the compiled copy, compiling it if necessary. Returns `None` if the program cannot
    /// be instrumented, or the copy does not compile.
    pub fn get(&self) -> Option<&TracedProgram> {
        self.builds()
            .map_while(|build| build.as_ref().ok())
            .flatten()
            .next()
    }

    /// Returns an error if the machine failed while compiling the copy. The caller must report it,
    /// so that the student does not lose points for a missing trace.
    pub fn finish(self) -> Result<(), BuildError> {
        let mut builds = self.built.into_iter().filter_map(OnceLock::into_inner);
        builds.try_for_each(|build| build.map(drop))
    }

    /// Returns whether the machine has failed while compiling the copy, so that [`Self::finish`]
    /// will return an error.
    pub fn has_build_error(&self) -> bool {
        self.built
            .iter()
            .filter_map(OnceLock::get)
            .any(Result::is_err)
    }

    /// Returns the ways of making the copy, in the order to try them. Each says how much code to
    /// instrument, and whether to join the C++ source files into one.
    fn strategies(&self) -> impl Iterator<Item = (InstrumentationScope, bool)> {
        let joined = (self.builder.can_join_units(self.sources))
            .then_some((InstrumentationScope::Everything, true));
        joined.into_iter().chain([
            (InstrumentationScope::Everything, false),
            (InstrumentationScope::Grids, false),
        ])
    }

    /// Returns the result of each strategy. A strategy is compiled only when the iterator first
    /// reaches it.
    fn builds(&self) -> impl Iterator<Item = &Result<Option<TracedProgram>, BuildError>> {
        (self.strategies().zip(&self.built))
            .map(|((reach, is_joined), built)| built.get_or_init(|| self.build(reach, is_joined)))
    }

    fn build(
        &self,
        reach: InstrumentationScope,
        is_joined: bool,
    ) -> Result<Option<TracedProgram>, BuildError> {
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
