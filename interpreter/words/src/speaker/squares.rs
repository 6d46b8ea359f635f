//! Squares that are known before play.

use std::collections::BTreeSet;

use wazir_model::board::{Bits, Lattice, Squares};
use wazir_model::rules::Axis;

use super::{Ranks, Speaker};
use crate::english::{list, ordinal, owned, quoted};

impl Speaker<'_> {
    /// Where they are: `on your last rank`, `outside the palace`, `on d4 or e4`.
    pub(super) fn fixed_place(&self, squares: Squares) -> String {
        let board = self.book.topology.squares;
        let rest = board & !squares;
        let by_zone = |squares| self.zone(squares).map(|zone| ("in", zone));
        let is_most = rest.count() * 2 < squares.count();
        let is_own = |squares| self.reading.zones.iter().any(|(_, by_side)| by_side[self.you.index()] == squares);
        let named = by_zone(squares)
            .filter(|_| is_own(squares) || !is_own(rest))
            .or_else(|| self.region(squares).filter(|_| !is_most));
        match (named, by_zone(rest).or_else(|| self.region(rest))) {
            _ if squares.is_empty() => "nowhere".to_owned(),
            _ if rest.is_empty() => "anywhere".to_owned(),
            (Some((preposition, name)), _) if self.zone(rest).is_none() || preposition == "in" => {
                format!("{preposition} {name}")
            }
            (_, Some((_, name))) if name.contains(" or ") => format!("anywhere but on {name}"),
            (_, Some((_, name))) => format!("outside {name}"),
            _ if is_most => format!("anywhere but {}", self.listed(rest, "and")),
            _ => format!("on {}", self.listed(squares, "or")),
        }
    }

    /// `d1 to f3`, or `d4, e4 and d5`.
    pub fn listed(&self, squares: Squares, conjunction: &str) -> String {
        let topology = &self.book.topology;
        if squares.is_empty() {
            return "no square".to_owned();
        }
        let corners = [squares.lowest(), squares.highest()];
        if squares.count() > 4 && topology.span(corners[0], corners[1]) == squares {
            let [first, last] = corners.map(|corner| topology.name(corner));
            return format!("the {}s from {first} to {last}", self.compass().cell());
        }
        list(&squares.iter().map(|square| topology.name(square)).collect::<Vec<_>>(), conjunction)
    }

    fn zone(&self, squares: Squares) -> Option<String> {
        let seats = &self.book.seats;
        self.reading.zones.iter().find_map(|(term, by_side)| {
            let of = |side: wazir_model::board::Side| by_side[side.index()];
            let side = seats.starting_with(self.you).find(|&side| of(side) == squares)?;
            let name = zone_name(&term.name);
            let is_shared = seats.sides().all(|side| of(side) == squares);
            // "Your camp" would be taken for the one at home.
            let topology = &self.book.topology;
            let middle = (topology.extent(side)[Axis::Rank as usize] + 1) / 2;
            let is_far = squares.iter().all(|square| topology.rank(side, square) > middle);
            Some(match (is_shared, is_far) {
                (true, _) => format!("the {name}"),
                (false, true) if side == self.you => format!("the far {name}"),
                (false, true) => owned(&self.side(side), &format!("far {name}")),
                (false, false) => owned(&self.side(side), &name),
            })
        })
    }

    /// A name that any board has for these squares, with its preposition.
    fn region(&self, squares: Squares) -> Option<(&'static str, String)> {
        let topology = &self.book.topology;
        Some(match squares {
            _ if squares.count() < 2 => return None,
            _ if let Some(ranks) = self.ranks_of(squares) => ("on", ranks),
            _ if let Some(files) = self.labelled_lines(squares, Axis::File) => ("on", files),
            _ if let Some(levels) = self.labelled_lines(squares, Axis::Level) => ("on", levels),
            _ if let Some(shade) = self.shade(squares) => ("on", format!("a {shade} square")),
            _ if let Some(part) = self.part_of_rank(squares) => ("on", part),
            _ if squares == topology.edge() => ("on", "the edge of the board".to_owned()),
            _ if squares == topology.centre() => ("in", format!("the centre ({})", self.listed(squares, "or"))),
            _ => return None,
        })
    }

    pub(super) fn shade(&self, squares: Squares) -> Option<&'static str> {
        let topology = &self.book.topology;
        (topology.shape.lattice == Lattice::Squares && squares.count() > 2).then_some(())?;
        let is_all =
            |&(shade, _): &(u8, &str)| topology.matching::<Squares>(|it| topology.shade(it) == shade) == squares;
        [(0, "dark"), (1, "light")].into_iter().find(is_all).map(|(_, name)| name)
    }

    /// More than two sides each count the files from their own left, so this reads alike for all.
    fn part_of_rank(&self, squares: Squares) -> Option<String> {
        let topology = &self.book.topology;
        (self.ranks == Ranks::FromSeat && !self.book.seats.is_duel() && !topology.is_stacked()).then_some(())?;
        let rank = topology.rank(self.you, squares.lowest());
        let whole: Squares = topology.matching(|square| topology.rank(self.you, square) == rank);
        let files: BTreeSet<_> = squares.iter().map(|square| topology.file(self.you, square)).collect();
        let files = list(&files.into_iter().map(ordinal).collect::<Vec<_>>(), "or");
        self.ranks_of(whole).filter(|_| (squares & !whole).is_empty()).map(|rank| format!("the {files} file of {rank}"))
    }

    fn ranks_of(&self, squares: Squares) -> Option<String> {
        let topology = &self.book.topology;
        if self.ranks == Ranks::AsLabelled {
            return self.labelled_lines(squares, Axis::Rank);
        }
        let last_rank = topology.last_rank(self.you);
        if squares == last_rank {
            return Some("your last rank".to_owned());
        }
        let ranks: BTreeSet<_> = squares.iter().map(|square| topology.rank(self.you, square)).collect();
        (topology.matching::<Squares>(|square| ranks.contains(&topology.rank(self.you, square))) == squares)
            .then_some(())?;
        let (&low, &high) = ranks.first().zip(ranks.last())?;
        let name = |&rank: &i32| {
            let is_last = topology.matching::<Squares>(|square| topology.rank(self.you, square) == rank) == last_rank;
            if is_last { "last".to_owned() } else { ordinal(rank) }
        };
        Some(match ranks.len() as i32 {
            count if count > 2 && count == high - low + 1 => format!("your {} to {} rank", name(&low), name(&high)),
            _ => format!("your {} rank", list(&ranks.iter().map(name).collect::<Vec<_>>(), "or")),
        })
    }

    /// `file c or d`, if these are whole lines.
    fn labelled_lines(&self, squares: Squares, axis: Axis) -> Option<String> {
        let topology = &self.book.topology;
        let (part, noun) = match axis {
            Axis::Level => (0, "level"),
            Axis::File => (1, "file"),
            Axis::Rank => (2, "rank"),
        };
        let label = |square: usize| topology.name_parts(square)[part].clone();
        let labels = crate::english::distinct(squares.iter().map(label));
        let is_whole = topology.matching::<Squares>(|square| labels.contains(&label(square))) == squares;
        (is_whole && squares != topology.squares).then(|| format!("{noun} {}", list(&labels, "or")))
    }
}

/// A name of several words is seldom a noun.
pub fn zone_name(name: &str) -> String {
    if name.contains('_') { format!("{} zone", quoted(name)) } else { name.to_owned() }
}
