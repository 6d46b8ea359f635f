//! A program written against what 0.2 added to the public API.

use wazir_core::{Game, Outcome, Rules, Score, Settings, Side, Square, Umpire};

fn shipped(name: &str) -> Game {
    Rules::shipped(name).unwrap().compile(&Settings::new()).unwrap()
}

#[test]
fn sides_and_squares_go_by_a_game_s_names() {
    let game = shipped("four-player");
    assert_eq!(game.sides().collect::<Vec<_>>(), [Side::White, Side::Black, Side::Third, Side::Fourth]);
    assert_eq!((game.sides().len(), game.side_name(Side::Third)), (4, "yellow"));
    assert_eq!(game.side_named("green"), Some(Side::Fourth));
    assert_eq!([Side::Fifth, Side::Sixth, Side::Seventh, Side::Eighth].map(Side::index), [4, 5, 6, 7]);

    let game = shipped("raumschach");
    let square: Square = game.square_named("Ca3").unwrap();
    assert_eq!((square, game.square_name(square)), (Square { file: 0, rank: 12 }, "Ca3"));
}

#[test]
fn chance_makes_steps() {
    let game = shipped("dice-chess");
    let mut position = game.start();
    let step = position.steps()[0];
    assert!(position.is_chance() && position.odds(step) > 0);

    let mut umpire = Umpire::new(&game);
    let sight = umpire.sight(Some(Side::White));
    assert_eq!(sight.odds.map(|odds| odds.len()), Some(sight.choices.len()));
    let roll = umpire.roll(1).unwrap();
    assert!(umpire.attempt(roll.text()).unwrap().by_chance);
}

#[test]
fn a_piece_enters_with_a_move() {
    let game = shipped("seirawan");
    let mut position = game.start();
    let choice = position.choices().into_iter().find(|choice| choice.text() == "g1f3h").unwrap();
    let (kind, square) = position.describe(choice.steps()[0]).entering.unwrap();
    assert_eq!((game.kind(kind).letter(), game.square_name(square)), ("H", "g1"));
}

#[test]
fn each_side_has_a_score() {
    let mut position = shipped("chess").position("k7/2Q5/8/8/8/8/8/K7 b").unwrap();
    let outcome: Outcome = position.outcome().unwrap();
    let score: Score = outcome.scores[0];
    assert_eq!((outcome.result().as_str(), score.value(), score.to_string().as_str()), ("1/2-1/2", 0.5, "1/2"));
}
