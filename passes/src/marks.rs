//! [`Mark`]s for the simulator's checks. They travel as a name around an op's location, which every pass hands on to the
//! ops that it makes of that one. In the end each instruction keeps those that [suit](Mark::suits) it.
//!
//! IR is often printed without locations, so between a user's passes each op also has its marks as an attribute.

use genx_dialects::ir::{Builder, Location, Op};
use genx_visa::{Mark, Owners};

const MARKS: &str = "genx.marks";

/// Adds the mark to the ops that are built next.
pub fn mark<'a, 'c>(b: &'a Builder<'c>, mark: Mark) -> &'a Builder<'c> {
    b.locate(edited(b.location(), |marks| marks.push(mark)))
}

/// Adds the marks to just the ops that `build` makes.
pub fn marked<T>(b: &Builder, added: impl IntoIterator<Item = Mark>, build: impl FnOnce() -> T) -> T {
    while_edited(b, |marks| marks.extend(added), build)
}

/// Lets `build` make a part of an access: `change` says which work-items that part is for, if the whole is marked so.
pub fn for_part<T>(b: &Builder, change: impl Fn(Owners) -> Owners, build: impl FnOnce() -> T) -> T {
    let changed =
        |mark: &mut Mark| *mark = if let Mark::For(owners) = *mark { Mark::For(change(owners)) } else { *mark };
    while_edited(b, |marks| marks.iter_mut().for_each(changed), build)
}

fn while_edited<T>(b: &Builder, edit: impl FnOnce(&mut Vec<Mark>), build: impl FnOnce() -> T) -> T {
    let location = b.location();
    b.locate(edited(location, edit));
    let built = build();
    b.locate(location);
    built
}

/// Changes the marks of an op that exists.
pub fn edit_marks<'c, T>(b: &Builder<'c>, op: Op<'c>, edit: impl FnOnce(&mut Vec<Mark>) -> T) -> T {
    let mut outcome = None;
    b.set_location(op, edited(op.location(), |marks| outcome = Some(edit(marks))));
    outcome.expect("the marks were edited")
}

/// Takes from an access what is assumed of its address, before that address changes.
pub fn take_assumption<'c>(b: &Builder<'c>, access: Op<'c>) -> Option<Mark> {
    edit_marks(b, access, |marks| marks.extract_if(.., |mark| matches!(mark, Mark::Aligned { .. })).last())
}

pub fn marks_of(location: Location) -> Vec<Mark> {
    take_apart(location).0
}

/// Copies the marks of the ops in `module` into attributes.
pub fn store<'c>(module: Op<'c>, b: &Builder<'c>) {
    for op in module.descendants() {
        let marks = marks_of(op.location());
        if !marks.is_empty() {
            b.set_attribute(op, MARKS, text_of(&marks));
        }
    }
}

/// Moves them back.
pub fn restore<'c>(module: Op<'c>, b: &Builder<'c>) {
    for op in module.descendants() {
        if let Some(text) = op.attribute::<String>(MARKS) {
            edit_marks(b, op, |marks| *marks = Mark::all_in(&text));
            b.remove_attribute(op, MARKS);
        }
    }
}

fn text_of(marks: &[Mark]) -> String {
    marks.iter().map(Mark::to_string).collect()
}

fn take_apart(location: Location<'_>) -> (Vec<Mark>, Location<'_>) {
    let named = location.name().map(|(name, place)| (Mark::all_in(&name), place));
    named.filter(|(marks, _)| !marks.is_empty()).unwrap_or((vec![], location))
}

fn edited(location: Location<'_>, edit: impl FnOnce(&mut Vec<Mark>)) -> Location<'_> {
    let (mut marks, place) = take_apart(location);
    edit(&mut marks);
    marks.dedup();
    if marks.is_empty() { place } else { place.named(&text_of(&marks)) }
}
