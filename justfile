set positional-arguments

# The first build takes minutes, so it shows its progress.
[private]
quiet := if path_exists(justfile_directory() / "target/release/judge") == "true" { "--quiet" } else { "" }
[private]
cargo-run := "cargo run " + quiet + " --release --locked --manifest-path " + quote(justfile_directory() / "Cargo.toml")

[private]
default:
    @{{ quote(just_executable()) }} --list --unsorted

# Run stored tests and generated cases; with no ID, for every problem
[no-cd, no-exit-message]
test *ARGUMENTS:
    @{{ cargo-run }} -- test "$@"

# Hunt for a failing input, and shrink it
[no-cd, no-exit-message]
stress *ARGUMENTS:
    @{{ cargo-run }} -- stress "$@"

# Print the single file to submit
[no-cd, no-exit-message]
bundle *ARGUMENTS:
    @{{ cargo-run }} -- bundle "$@"

# Run any other command of judge
[no-cd, no-exit-message]
judge *ARGUMENTS:
    @{{ cargo-run }} -- "$@"

# Run all of the project's own checks, first installing the tools that they lack
check:
    bash .ci/run

# Measure speed against peers; the parts are throughput, saving, reading and growth
bench *PARTS:
    cargo bench --quiet --locked --bench bench -- "$@"

# Run ten million cases on a busy machine
soak: (bench "soak")

# Run the longest tests, on the project's own sample programs and those in the folder SHARED
sweep SHARED="../shared":
    JUDGE_SHARED=$(realpath {{ quote(SHARED) }}) cargo test --release --locked --test end_to_end -- --ignored --test-threads 1 sweep::

# Redraw the README's picture from a real run
picture:
    cargo build --quiet --release --locked
    {{ cargo-run }} --example picture -- target/release/judge docs/example > docs/demo.svg
