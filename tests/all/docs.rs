//! The manual's complete scenes are real.

use crate::support::{Inspect, Project, own};

#[test]
fn every_scene_in_the_manual_is_clean() {
    let (project, mut scenes) = (Project::new(), 0);
    for page in own("docs").read_dir().unwrap().flatten().map(|entry| entry.path()).chain([own("README.md")]) {
        let Ok(text) = std::fs::read_to_string(&page) else { continue };
        for block in text
            .split("```yaml\n")
            .skip(1)
            .filter_map(|rest| rest.split("```").next())
            .filter(|block| block.starts_with("pegbar: 1"))
        {
            assert_eq!(project.film(block).warning_text(), "", "in {}", page.display());
            scenes += 1;
        }
    }
    assert!(scenes >= 3);
}
