set positional-arguments

[private]
manifest := " --locked --manifest-path " + quote(justfile_directory() / "Cargo.toml")
[private]
is-built := path_exists(justfile_directory() / "target/release/judge")
# The first optimised build takes minutes, so it shows its progress.
[private]
cargo-run := "cargo run --release" + manifest + if is-built == "true" { " --quiet" } else { "" }
# Until there is one, a test does not wait for it.
[private]
cargo-run-soon := if is-built == "true" { cargo-run } else { "cargo run --profile quick" + manifest }

[private]
default:
    @{{ quote(just_executable()) }} --list --unsorted

# Run stored tests and generated cases; with no ID, for every problem
[no-cd, no-exit-message]
test *ARGUMENTS:
    @{{ cargo-run-soon }} -- test "$@"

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

# Build the VS Code extension, as target/judge.vsix
vscode:
    cd harness/vscode && npm ci && npm run package

# Test the page in a real browser, and the extension in a real VS Code
editor:
    cargo build --release --locked
    harness/vscode/test/run

# Build wheels and archives into target/dist; with no TARGET, for every system
dist *TARGETS:
    harness/dist/build "$@"

# Test the Windows build under Wine
wine: (dist "x86_64-pc-windows-gnu")
    harness/tests/systems/wine target/cross/x86_64-pc-windows-gnu/release/judge.exe

# Test the Arm build under qemu
arm: (dist "aarch64-unknown-linux-gnu")
    harness/tests/systems/qemu target/cross/aarch64-unknown-linux-gnu/release/judge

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
