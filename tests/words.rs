//! Rules in words: sheets, movements, played steps and refusals.

use std::collections::{BTreeSet, HashMap};

use wazir_authoring::{Block, Point, Sheet, Specimen, accounts};
use wazir_core::layers::HasRulebook;
use wazir_core::{Game, NoFiles, Random, Rules, Settings, ShippedFile, Side, Umpire};

use crate::properties::{random_games, random_movement};
use crate::support::{Folder, game, root, wazir};

const CHESS: &str = "game \"G\" extends chess\n";

fn points(sheet: &Sheet) -> Vec<Point> {
    fn with_parts(point: &Point) -> Vec<Point> {
        [point.clone()].into_iter().chain(point.parts.iter().flat_map(with_parts)).collect()
    }
    let of_block = |block: &Block| match block {
        Block::Heading(text) | Block::Paragraph(text) => vec![Point::new(text)],
        Block::Points(points) => points.iter().flat_map(with_parts).collect(),
        Block::Piece(piece) => with_parts(&piece.point),
        Block::Board(_) => Vec::new(),
    };
    sheet.sections.iter().flat_map(|section| &section.blocks).flat_map(of_block).collect()
}

fn text(sheet: &Sheet) -> String {
    points(sheet).iter().map(Point::body).collect::<Vec<_>>().join("\n")
}

fn brief(rules: &str, settings: &str) -> String {
    text(&Sheet::in_brief(&game(rules, settings)))
}

fn assert_plain(name: &str, game: &Game) {
    let sheet = Sheet::in_brief(game);
    assert!(points(&sheet).iter().all(|point| point.source.is_none()), "{name} shows source");
    let sentences = points(&sheet).into_iter().map(|point| point.text);
    let derived = sentences.filter(|text| !text.starts_with("It is written ")).collect::<Vec<_>>().join("\n");
    for sign in [
        "count(",
        "==",
        "&",
        "{",
        "_",
        "  ",
        " ,",
        ",,",
        "..",
        "impossible",
        "anything happens",
        "as chosen",
        "nowhere",
        "no kind",
    ] {
        assert!(!derived.contains(sign), "{name} has `{sign}`:\n{derived}");
    }
}

#[test]
fn every_shipped_game_is_put_into_words() {
    for file in ShippedFile::all().filter(|file| file.is_game()) {
        assert_plain(file.name(), &game(file.name(), ""));
    }
    for power in game("heroes-chess", "").options().last().unwrap().choices() {
        assert_plain(&power, &game("heroes-chess", &format!("white={power} black=haitian")));
    }
}

#[test]
fn the_recipes_are_put_into_words_without_their_descriptions() {
    let undescribed = |text: &str| {
        let is_kept =
            |line: &str| ["setup", "game", "use", "ruling", "credit", "about"].iter().any(|it| line.starts_with(it));
        let strip =
            |line: &str| match line.trim_end_matches([' ', '{']).strip_suffix('"').and_then(|it| it.rsplit_once(" \""))
            {
                Some((code, description)) if description.contains(' ') && !is_kept(line.trim_start()) => {
                    format!("{code}{}\n", if line.ends_with('{') { " {" } else { "" })
                }
                _ => format!("{line}\n"),
            };
        text.split("\ntest ").next().unwrap().lines().map(strip).collect::<String>().replace("\n    {\n", " {\n")
    };
    let parts = ShippedFile::all().filter(|file| !file.is_game() && file.name() != "prelude");
    let parts = parts.map(|file| (file.name().to_owned(), CHESS.to_owned() + file.text()));
    let examples = crate::support::rules_files("docs/examples").into_iter();
    let examples =
        examples.map(|path| (path.display().to_string(), std::fs::read_to_string(root().join(path)).unwrap()));
    let mut worded = 0;
    for (name, text) in parts.chain(examples).filter(|(_, text)| !text.contains(".rules\"")) {
        let compiled = Rules::read("x.rules", &undescribed(&text), &NoFiles).compile(&Settings::new());
        assert_plain(&name, &compiled.unwrap_or_else(|errors| panic!("{name}: {errors}")));
        worded += 1;
    }
    assert!(worded > 40, "{worded}");
}

#[test]
fn the_documented_games_have_their_rules_on_their_sheets() {
    for (name, facts) in [
        (
            "hero-chess",
            &["three squares one way and two the other", "exactly one Duke", "may pass", "Michael Howe"][..],
        ),
        ("heros-chess", &["It shoots", "covers four files by four ranks", "8 if the piece is a Dragon", "“bodies”"]),
        ("twenty-first-century", &["by hopping", "ninth or last rank", "h2d10 takes a Banshee", "0 to 3628799"]),
        ("heroes-chess", &["up to twice a turn", "If your “power” is haitian", "count to 4", "cannot see"]),
    ] {
        let sheet = text(&Sheet::of(&game(name, "")));
        facts.iter().for_each(|fact| assert!(sheet.contains(fact), "{name} lacks `{fact}`:\n{sheet}"));
    }
}

#[test]
fn rules_read_as_english() {
    let sentences = [
        "forbid capture by Pawn of Queen",
        "forbid enemy castling if any(own Queen)",
        "disable move by Rook if from in rank(1) and count(enemy Pawn) >= 3",
        "prefer capture",
        "may move again by Knight if moves_made < 2 and not in_check(enemy)",
        "zone camp = rank(7..8)\nwin when count(own in camp) > 2",
        "for white { win when any(own King in (e4, d5)) }",
        "grant knight to Queen if none(own Knight)",
        "on capture of Queen { remove adjacent(to) - Pawn }",
        "drop Pawn on board - first_rank - last_rank",
        "state wounds: number per piece\non capture if victim.wounds < 2 instead { victim.wounds += 1 }",
        "action swap by Rook { pick friend in adjacent(self) & own - King; swap self with friend }",
        "state file_drawn: number per turn\nchance roll { pick face in 1..8; file_drawn = face }",
        "lose when stalemated worth 1/4",
        "let rank_of(man) = table(man.kind, Queen: 3, Rook: 2)\nforbid capture if rank_of(mover) < rank_of(victim)",
        "zone den = rotated(a3)\ncapture adjacent(to) & Pawn by Knight if to in den",
        "lose when to_move and could(enemy capture of Queen)",
    ];
    let usual = brief("chess", "");
    let new_lines = |rule: &str| {
        let sheet = brief(&format!("{CHESS}{rule}"), "");
        let lines: Vec<_> = sheet.lines().filter(|line| !usual.contains(line) && !line.contains("bare")).collect();
        format!(
            "{rule}\n    {}\n",
            lines.iter().filter(|it| !it.starts_with("The game is drawn")).copied().collect::<Vec<_>>().join("\n    ")
        )
    };
    insta::assert_snapshot!(sentences.map(new_lines).concat());
}

fn movement(expression: &str) -> Option<(String, Game)> {
    let game = Specimen::sketch(expression, "7x7").ok()?.game().clone();
    let Block::Points(pieces) = &Sheet::in_brief(&game).sections[1].blocks[0] else { panic!("the pieces come second") };
    Some((pieces[0].flat() + pieces[0].source.as_ref().map_or("", |_| expression), game))
}

#[test]
fn movements_read_as_english() {
    let movements = "king;knight;leaper(2,3) + leaper(3,4);rider(wazir, 2..4);nightrider;pawn;forward(vertical(knight));\
                     grasshopper;pao;equihopper;mao;gryphon;rose;locust;rifle(queen);area(2);chain(locust);\
                     king - left(forward(ferz));ferz to dark";
    let line = |expression| format!("{expression}\n    {}\n", movement(expression).unwrap().0);
    insta::assert_snapshot!(movements.split(';').map(line).collect::<String>());
}

#[test]
fn movements_that_differ_never_read_alike() {
    let bases =
        ["wazir", "ferz", "king", "knight", "dabbaba", "rook", "nightrider", "rider(ferz, 2)", "mao", "lion", "rose"];
    let forms = "X;quiet(X);capture(X);rifle(X);forward(X);backward(X);left(X);right(X);sideways(X);vertical(X);\
                 horizontal(X);left(forward(X));right(forward(X));forward(vertical(X));X - left(forward(X));passing(X);\
                 en_passant(X);chain(X);X to dark;X from dark;X to light;X then wazir;X then outward(king);\
                 X then across(king);hurdle(X) then forward(king);over(X) then forward(king)";
    let family = bases.iter().flat_map(|base| forms.split(';').map(move |form| form.replace('X', base)));
    let random = (0..100).map(|seed| random_movement(&mut Random::new(seed), 2));
    let mut seen = HashMap::new();
    for (expression, (text, game)) in family.chain(random).filter_map(|it| Some((it.clone(), movement(&it)?))) {
        let book = game.rulebook();
        let guards =
            |guards: &[_]| guards.iter().map(|&it: &wazir_model::rules::Guard| book[it].clone()).collect::<Vec<_>>();
        let meaning = |path: &wazir_model::rules::Path| {
            let legs: Vec<_> = path.legs.iter().map(|it| (it.step, it.length, it.landing, guards(&it.zones))).collect();
            (legs, guards(&path.origins), path.passing, path.en_passant, path.chain)
        };
        let paths = &book.kinds[0].paths[0];
        let paths: BTreeSet<_> = paths.iter().filter(|path| !path.is_part_of_a_ride(paths)).map(meaning).collect();
        let (other, its_paths) = seen.entry(text.clone()).or_insert((expression.clone(), paths.clone()));
        assert!(*its_paths == paths, "`{expression}` and `{other}` both read: {text}");
    }
    assert!(seen.len() > 200, "{}", seen.len());
}

#[test]
fn random_rules_files_are_put_into_words_and_their_steps_told() {
    for (seed, rules, game) in random_games(60, "") {
        let derived = text(&Sheet::in_brief(&game));
        assert!(!derived.contains("==") && derived.contains("moves first"), "{rules}\n{derived}");
        let mut umpire = Umpire::new(&game);
        let mut random = Random::new(seed);
        for _ in 0..6 {
            let choices = umpire.sight(None).choices;
            if let Some(choice) = random.choose(&choices) {
                umpire.attempt(choice.text()).ok();
            }
        }
        assert_eq!(accounts(&umpire, 0, None).len(), umpire.record().len(), "{rules}");
    }
}

#[test]
fn a_zone_on_the_far_side_is_not_called_one_s_own() {
    let sheet = text(&Sheet::of(&game("shogi", "")));
    assert!(sheet.contains("in the far camp") && !sheet.contains("your camp"), "{sheet}");
}

#[test]
fn a_variant_leads_with_what_differs() {
    let sheet = Sheet::of(&game("losalamos", ""));
    assert_eq!(sheet.sections[0].heading, "How it differs from Chess");
    let lead = text(&Sheet { sections: sheet.sections[..1].to_vec(), ..sheet });
    assert!(lead.contains("There is no Bishop.") && lead.contains("do not apply: castling"), "{lead}");
    assert!(!lead.contains("royal"), "{lead}");
}

#[test]
fn a_rule_too_intricate_for_words_is_shown_as_written() {
    let doubling: String = (1..12).map(|n| format!("let n{n}(x) = n{}(x) + n{}(x + 1)\n", n - 1, n - 1)).collect();
    let rules = format!("{CHESS}let n0(x) = count(own) * x\n{doubling}win when n11(1) == 7");
    let sheet = points(&Sheet::in_brief(&game(&rules, "")));
    let shown = sheet.iter().find(|point| point.source.is_some()).unwrap();
    assert!(shown.text.contains("too intricate") && shown.source.as_deref() == Some("win when n11(1) == 7"));
}

#[test]
fn a_files_text_stays_text_in_html_and_markdown() {
    let markup = "<script>x</script> <img src=//e.test/a> ![a](http://e.test/b) ```";
    let rules = format!(
        "game \"{markup}\" extends chess\nabout \"{markup}\"\ncredit \"{markup}\"\nruling \"{markup}\"\n\
         option odd = false \"{markup}\"\npiece Rook R = rook \"{markup}\"\nforbid capture if odd \"{markup}\"\n"
    );
    let folder = Folder::new().with("x.rules", rules);
    let html = folder.run(&["describe", "x.rules", "--format", "html"]).out;
    assert!(html.contains("&lt;script&gt;") && !html.contains("<script") && !html.contains("<img"), "{html}");
    let markdown = folder.run(&["describe", "x.rules", "--format", "markdown"]).out;
    assert!(markdown.contains(r"\<script\>") && markdown.contains(r"!\[a\](http\://"), "{markdown}");
    assert_eq!(markdown.matches('<').count(), markdown.matches(r"\<").count());
}

fn last_account(rules: &str, settings: &str, fen: &str, steps: &str, viewer: Option<Side>) -> String {
    let game = game(rules, settings);
    let mut umpire = if fen.is_empty() { Umpire::new(&game) } else { Umpire::from_fen(&game, fen).unwrap() };
    umpire.attempt_all("steps", steps).unwrap();
    accounts(&umpire, 0, viewer).pop().unwrap()
}

#[test]
fn a_step_is_told_with_all_that_it_caused() {
    let cases = [
        ("chess", "", "", "e4 a6 e5 d5 exd6"),
        ("chess", "", "5k2/8/8/8/8/8/8/4K2R w K", "O-O"),
        ("chess", "", "1n2k3/P7/8/8/8/8/8/4K3 w", "a7b8n"),
        ("heros-chess", "", "4k3/2r5/8/8/8/8/2P5/4K3 b", "c7c2,c2c7"),
        ("heros-chess", "", "", "shift:b1:b2:b5"),
        ("heros-chess", "mode=dragon", "2dddd2/2dddd2/2dddd2/2dddd2/3P4/8/8/4K3 w", "d4d5"),
        ("heroes-chess", "white=ted", "", "e4 end d5 blast:e4:light"),
        ("heroes-chess", "white=sylar", "", "e4 freeze:g8"),
        ("crazyhouse", "", "", "e4 d5 exd5"),
        ("atomic", "", "", "Nf3 a6 Ne5 a5 Nxd7"),
        ("3check", "", "", "e4 f6 Qh5"),
        ("game \"G\" extends chess\nuse andernach", "", "", "e4 d5 exd5"),
    ];
    let line =
        |(rules, settings, fen, steps)| format!("{steps}: {}\n", last_account(rules, settings, fen, steps, None));
    insta::assert_snapshot!(cases.map(line).concat());
}

#[test]
fn an_account_leaves_out_what_is_hidden() {
    let told = |steps, viewer| last_account("kriegspiel", "", "", steps, Some(viewer));
    assert_eq!(told("e2e4", Side::Black), "");
    assert_eq!(told("e2e4 d7d5 e4d5", Side::White), "The Pawn on e4 moves to d5.");
    assert_eq!(told("e2e4 d7d5 e4d5", Side::Black), "Black's Pawn on d5 is removed.");
}

#[test]
fn a_refusal_names_the_condition_that_failed() {
    let cases = [
        ("heros-chess", "push:d1:e1"),
        ("heros-chess", "push:b1:b2"),
        ("heros-chess", "push:d1:d4"),
        ("heros-chess", "push:d1"),
        ("chess", "e2e3 a7a6 e3e5"),
        ("xiangqi", "a4b4"),
        ("crazyhouse", "e4 d5 exd5 a6 h4 Ra7 P@a8"),
        ("game \"G\" extends chess\nforbid move by Knight if to in edge", "b1a3"),
        ("game \"G\" extends chess\non move { require count(own & rank(3)) < 1 }", "a2a3"),
        ("game \"G\" extends chess\nprefer move by Pawn", "b1c3"),
    ];
    let line = |(rules, steps)| {
        format!("{}\n", Umpire::new(&game(rules, "")).attempt_all("steps", steps).unwrap_err().message())
    };
    insta::assert_snapshot!(cases.map(line).concat());
}

#[test]
fn play_tells_the_goal_and_answers_questions_within_80_columns() {
    let input = "rules\nranger\npiece e1\nhow does the Wizard move?\npiece D\nb1b3\npush:d1:e1\nshift:b1:b2:b5\nhistory\nlegend\n";
    let ran = Folder::new().run_with_input(&["play", "heros-chess", "--black", "human"], input);
    let flowing = ran.out.split_whitespace().collect::<Vec<_>>().join(" ");
    for told in [
        "You lose if you have no Hero and no Dragon.",
        "How the game ends",
        "Ranger (R) It moves",
        "Hero (K) It moves",
        "Wizard (B) It moves",
        "Dragon (D) It covers",
        "1. White plays shift:b1:b2:b5. The Paladin on b1",
    ] {
        assert!(flowing.contains(told), "`{told}` is missing:\n{ran}");
    }
    let too_long = ran.out.lines().chain(ran.err.lines()).find(|line| line.chars().count() > 80);
    assert_eq!(too_long, None);
}

#[test]
fn other_boards_and_seats_are_named_as_the_game_names_them() {
    let sheet = |name| wazir(&["describe", name]).out.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(sheet("glinski").contains("The board has 91 hexagonal cells."));
    assert!(sheet("four-player").contains("Red and Yellow are partners"));
}
