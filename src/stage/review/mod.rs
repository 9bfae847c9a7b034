//! What a stage tells the tools that review a film.
