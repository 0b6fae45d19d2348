//! `where`: any test of one value. It is met by trial, among the choices that intervals cannot rule out.

use super::range::Domain;
use crate::description::model::{Cause, Env, Field, Interval, Result};

/// Tests the value that is in `env`.
pub fn check(field: &Field, env: &Env) -> Result<()> {
    match &field.condition {
        Some((test, span)) if test.eval(env)? == 0 => Err(Cause::Condition.at(*span)),
        _ => Ok(()),
    }
}

/// Fails if no value within the bounds in `env` can pass.
pub fn foresee(field: &Field, env: &mut Env) -> Result<()> {
    let Some((test, span)) = &field.condition else { return Ok(()) };
    field.reset_store(Interval::ALL, env);
    if test.bounds(env).hi == 0 { Err(Cause::Condition.at(*span)) } else { Ok(()) }
}

pub fn narrow(field: &Field, domain: Domain, env: &mut Env) -> Result<Domain> {
    let Some((test, span)) = &field.condition else { return Ok(domain) };
    domain
        .shave(|choices| test.bounds_if(field.ranged(), choices, env).hi > 0)
        .ok_or(Cause::Condition.at(*span))
}
