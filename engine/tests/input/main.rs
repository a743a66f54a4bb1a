//! Input of every form and size, inferred targets, imports, fixes and hover, through the public
//! interface.

mod encodings;
mod fixes;
mod hover;
mod imports;
mod inference;
mod limits;
mod notebooks;
mod pasted;
mod programs;
