//! Tests of the whole program. They are one binary, since linking is most of their cost.

mod city;
mod cli;
mod corpus;
mod editor;
mod harness;
mod incremental;
mod lamps;
mod layering;
mod mow;
mod probes;
mod support;
mod window;
