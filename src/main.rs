//! The `pegbar` command. It uses only the library's public interface.

mod cli;

fn main() -> std::process::ExitCode {
    // SVT-AV1 prints its settings for every segment, and only this variable stops it.
    if std::env::var_os("SVT_LOG").is_none() {
        #[expect(unsafe_code, reason = "the library reads its log level only from the environment")]
        // SAFETY: the program has started no other thread that could be reading the environment.
        unsafe {
            std::env::set_var("SVT_LOG", "0");
        }
    }
    cli::run()
}
