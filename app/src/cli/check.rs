//! `limelight check`.

use anyhow::{Result, bail};
use limelight_api::{Depth, Problem, Severity, World, counted, import};
use limelight_document::Edit;
use serde_json::{Value, json};

use super::answer;
use super::project::Project;

pub fn check(mut project: Project, as_json: bool, max_dark_m2: Option<u32>) -> Result<()> {
    if let Some(max_dark_m2) = max_dark_m2 {
        let settings = project.document.get("lighting")?;
        let is_on = |field: &&str| settings[field] != false;
        project.document = project.document.apply(&[
            // A project that does not measure is exported without the fill, so it is checked without.
            Edit::set("lighting/fill", ["fill", "measure"].iter().all(is_on)),
            Edit::set("lighting/measure", true),
            Edit::set("lighting/limit_dark", true),
            Edit::set("lighting/max_dark", max_dark_m2),
        ])?;
    }
    let mut problems: Vec<Problem> = project.store.files().broken().map(Problem::in_file).collect();
    let has_baked =
        project.registry.baking_steps.iter().any(|step| (step.has_baked)(&project.bakes));
    let depth = if has_baked { Depth::Baking } else { Depth::Drawing };
    let world = World::derive_to(depth, project.registry, &project.document, &mut project.engine);
    problems.extend(
        limelight_lightgrid::faults(project.snapshot(&world))
            .into_iter()
            .map(|fault| Problem::new(Severity::Note, fault)),
    );
    problems.extend(world.problems);
    problems.extend(import::original_problems(&project.document, Some(project.store.root())));
    problems.sort_by_key(|problem| problem.severity);
    if as_json {
        answer(format!(
            "{:#}",
            json!({ "problems": problems.iter().map(Problem::to_json).collect::<Value>() })
        ))?;
    } else if problems.is_empty() {
        answer("No problems.")?;
    } else {
        problems.iter().try_for_each(|problem| {
            answer(format!("{}: {}", problem.severity.word(), problem.message))
        })?;
    }
    let serious: Vec<_> =
        problems.iter().filter(|problem| problem.severity < Severity::Note).collect();
    match serious.first() {
        Some(first) => bail!(
            "{} to see to, beginning with: {}",
            counted(serious.len(), "problem"),
            first.message
        ),
        None => Ok(()),
    }
}
