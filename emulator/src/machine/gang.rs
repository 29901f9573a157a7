//! Runs a step on the waves of a gang one at a time, and parts those that go different ways.

use std::mem;

use super::Core;
use super::step::{Exit, Step, StepFn};

pub(crate) const LARGEST_GANG: usize = 8;

/// Has `other` run the first of `steps` for the wave at position `first` of the gang. The waves
/// before it have run that step already, and those after it each run it alone.
#[inline(never)]
pub(crate) fn take_over(core: &mut Core<'_>, steps: &[Step], first: usize, other: StepFn) -> Exit {
    let [step, next, ..] = steps else { return Exit::ENDED };
    if core.followers.is_empty() {
        return (other.0)(core, steps);
    }
    match one_by_one(core, step, first, other) {
        Exit::WENT_ON => (next.run.0)(core, &steps[1..]),
        exit => exit,
    }
}

/// Gives the exit of the waves that are still in the gang. After a fault, its wave is the leader.
#[inline(never)]
fn one_by_one(core: &mut Core<'_>, step: &Step, first: usize, other: StepFn) -> Exit {
    let alone = step.alone();
    let mut followers = mem::take(&mut core.followers);
    let mut exits = [Exit::WENT_ON; LARGEST_GANG];
    for (position, exit) in exits.iter_mut().enumerate().take(followers.len() + 1).skip(first) {
        let mut follower = position.checked_sub(1).map(|at| &mut followers[at]);
        if let Some(follower) = &mut follower {
            mem::swap(&mut core.wave, follower);
        }
        *exit = (if position == first { other } else { step.run }.0)(core, &alone);
        if exit.to() == Exit::FAULT {
            core.followers = followers;
            return *exit;
        }
        if let Some(follower) = follower {
            mem::swap(&mut core.wave, follower);
        }
    }
    core.followers = followers;
    let exits = &exits[..=core.followers.len()];
    if exits.iter().all(|&exit| exit == exits[0]) { exits[0] } else { part(core, exits) }
}

/// Keeps the waves that go on to the next step, or if none does, those that go where the leader goes.
fn part(core: &mut Core<'_>, exits: &[Exit]) -> Exit {
    let kept = if exits.contains(&Exit::WENT_ON) { Exit::WENT_ON } else { exits[0] };
    let mut position = 0;
    while exits[position] != kept {
        let next = core.followers.remove(0);
        core.parted.push((mem::replace(&mut core.wave, next), exits[position]));
        position += 1;
    }
    let mut staying = 0;
    for &exit in &exits[position + 1..] {
        if exit == kept {
            staying += 1;
        } else {
            core.parted.push((core.followers.remove(staying), exit));
        }
    }
    kept
}
