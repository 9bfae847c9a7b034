/// x
pub fn scene_schema() -> String {
    String::new()
}
