//! Every test that goes through the public interface or the command, in one binary so that it links once.

mod an_projects;
mod clips;
mod cutouts;
mod depth;
mod directing;
mod docs;
mod effects;
mod faces;
mod files;
mod golden;
mod humanoids;
mod layers;
mod lettering;
mod loading;
mod machines;
mod mistakes;
mod motion;
mod output;
mod picture_3d;
mod reference;
mod reuse;
mod source_lines;
mod stage;
mod strangers;
mod suggestions;
mod support;
