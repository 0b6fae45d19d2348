use super::{Description, Spacing};

#[test]
fn enumerated_inputs_are_valid() {
    let description = Description::parse("n: 1..3; a[n]: 1..3", "--input").unwrap();
    let valid = description
        .enumerate()
        .filter(|input| description.read(input.as_ref().unwrap().text(), Spacing::Strict).is_ok());
    assert_eq!(valid.count(), 39);
}
