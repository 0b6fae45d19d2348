//! Samples strictly convex polygons.
//!
//! Sides in different directions, sorted by angle and followed by their opposites, always close. Some corners
//! of that polygon are then left out, so that no side need be parallel to another.

use super::dice::Dice;
use crate::description::model::{Interval, Op, interruptible};

type Point = [i128; 2];

/// Keeps the cross products within 128 bits.
const WIDEST: i128 = 1 << 62;

/// Counter-clockwise. `None` if it finds no room for so many.
pub fn sample(corners: u64, axes: [Interval; 2], dice: &mut Dice) -> Option<Vec<Point>> {
    let room = axes.map(|axis| axis.count().min(WIDEST) - 1);
    let spare = dice.below(corners + 3);
    let mut sides = [corners + spare, corners]
        .into_iter()
        .find_map(|all| half_of_the_sides(all.div_ceil(2), room, dice))?;
    for (axis, extent) in extents(&sides).into_iter().enumerate() {
        let (most, any) = (room[axis] / extent, dice.within(Interval::new(1, room[axis] / extent)));
        let stretch = dice.pick(&[1, any, most, most]);
        sides.iter_mut().for_each(|side| side[axis] *= stretch);
    }
    let mut at = [0; 2];
    let step = |[x, y]: Point| {
        at = [at[0] + x, at[1] + y];
        at
    };
    let mut all: Vec<Point> =
        sides.iter().copied().chain(sides.iter().map(|[x, y]| [-x, -y])).map(step).collect();
    let first = dice.below(all.len() as u64) as usize;
    all.rotate_left(first);
    let mut points = dice.thinned(all, corners);
    for axis in 0..2 {
        let own = points.iter().map(|point| Interval::point(point[axis])).reduce(Interval::hull)?;
        let places = Interval::new(axes[axis].lo, axes[axis].hi - (own.hi - own.lo));
        let anywhere = dice.within(places);
        let least = dice.pick(&[places.lo, places.hi, anywhere, anywhere]);
        points.iter_mut().for_each(|point| point[axis] = least + (point[axis] - own.lo));
    }
    Some(points)
}

/// They point to the right or straight up, and come sorted by angle.
fn half_of_the_sides(count: u64, room: Point, dice: &mut Dice) -> Option<Vec<Point>> {
    let [across, up] = room.map(|room| room / i128::from(count));
    let by_angle = |a: &Point, b: &Point| (a[1] * b[0]).cmp(&(a[0] * b[1]));
    let mut sides = Vec::new();
    if across * up >= 2 * i128::from(count) && !dice.one_in(6) {
        let draw = |_| [dice.within(Interval::new(1, across)), dice.within(Interval::new(-up, up))];
        sides = interruptible::each(0..2 * count + 4).map(draw).collect();
        sides.sort_by(by_angle);
        sides.dedup_by(|a, b| by_angle(a, b).is_eq());
    }
    if (sides.len() as u64) < count {
        sides = shortest_directions(count, dice);
        sides.sort_by(by_angle);
    }
    let sides = dice.thinned(sides, count);
    extents(&sides).iter().zip(room).all(|(extent, room)| (1..=room).contains(extent)).then_some(sides)
}

fn shortest_directions(count: u64, dice: &mut Dice) -> Vec<Point> {
    let mut directions = vec![[1, 0], [0, 1]];
    for length in interruptible::each(2..i128::MAX) {
        let wanted = count.saturating_sub(directions.len() as u64);
        if wanted == 0 {
            break;
        }
        let steps = (1..length).filter(|&x| Op::Gcd.apply(x, length) == Ok(1));
        directions
            .extend(dice.thinned(steps.flat_map(|x| [[x, length - x], [x, x - length]]).collect(), wanted));
    }
    directions
}

fn extents(sides: &[Point]) -> Point {
    [0, 1].map(|axis| sides.iter().map(|side| side[axis].abs()).sum())
}
