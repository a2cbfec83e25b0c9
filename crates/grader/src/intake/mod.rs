//! Folders, archives and rosters into submissions. The input is never changed.
