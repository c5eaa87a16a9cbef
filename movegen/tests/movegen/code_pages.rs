//! Text that is not UTF-8.

use encoding_rs::{
    Encoding, GBK, KOI8_R, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253,
};
use trebuchet_movegen::notation::pgn::{Game, Reader};
use trebuchet_movegen::notation::text::Lines;

use crate::samples::lines;

const WESTERN: &str = "Liège|Irène|Tromsø|naïve|£100|Hübner|Réti|Grünfeld|Sämisch|Lékó|São Paulo|\
    Conceição|Gonçalves|Guimarães|Düsseldorf|Köln|Zürich|Genève|Besançon|Nîmes|Évry|Sète|Ålesund|Århus|\
    Malmö|Göteborg|Växjö|Hämeenlinna|Jyväskylä|Sjöberg|Bjørn|Sørensen|Næss|Þór|Friðrik Ólafsson|Jóhann|\
    Reykjavík|Tórshavn|León|Logroño|Peña|Ibáñez|Muñoz|Cádiz|A Coruña|Domínguez|Forlì|Cefalù|Niccolò|\
    Città|Curaçao|Loïc|Noël|Anaïs|François|Benoît|Jérôme|Hélène|Maître|Cœur|Weiß|Großmeister|größer|\
    Müßig|Übersicht|Ærø|Bodø|België|Ruïne|Mönch|päätös|Väinö Määttä|ação|épée|déjà vu|à la|où|é|½|±|²|³|\
    µ|©|÷|¹|‡|ƒ|€50|¿Por qué?|¡Olé!|1º|2ª|n° 3|«bien»|“best”|White’s|1–0|and so…|§ 4|2×|Šahs";

fn game(lines: Lines) -> Game {
    Reader::new(lines).next().unwrap().unwrap().game
}

/// As a name alone, as a comment alone, and as both.
fn survives(text: &str, saved: &'static Encoding, named: Option<&'static Encoding>) -> bool {
    [(text, ""), ("", text), (text, text)].into_iter().all(|(name, comment)| {
        let file = format!("[White \"{name}\"]\n\n1. e4 {{{comment}}} e5 *\n");
        let mut games = Reader::new(lines(saved.encode(&file).0).encoding(named)).flatten();
        games.next().is_some_and(|it| {
            it.game.tag("White") == Some(name) && it.game.main_line.plies[0].comment == comment
        })
    })
}

#[test]
fn no_short_western_text_is_garbled() {
    let garbled = WESTERN.split('|').filter(|text| !survives(text, WINDOWS_1252, None));
    assert!(WESTERN.split('|').count() >= 100);
    assert_eq!(garbled.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn russian_is_detected_and_any_code_page_can_be_named() {
    let stored = game(lines(include_bytes!("cases/cp1251.pgn")));
    assert_eq!([stored.tag("White"), stored.tag("Black")], [Some("Белые"), Some("Чёрные")]);
    for name in ["Каспаров, Гарри", "Таль", "Москва", "Ботвинник", "лучше", "Карпов"]
    {
        assert!(survives(name, WINDOWS_1251, None), "{name}");
    }
    assert!(survives("Ботвинник", KOI8_R, None));
    for (encoding, name) in [
        (WINDOWS_1250, "Ftáčnik, Ľubomír"),
        (WINDOWS_1253, "Παπαϊωάννου"),
        (GBK, "丁立人"),
        // The second bytes of these are `\`, `}` and `{`.
        (SHIFT_JIS, "羽生さんのソマボ"),
    ] {
        assert!(survives(name, encoding, Some(encoding)), "{name}");
    }
}

#[test]
fn the_code_page_is_that_of_the_whole_file_and_is_named_once() {
    let text = format!("±\n{}Чигорин, Михаил\nя\n", "ASCII\n".repeat(200_000));
    let (sender, doubts) = std::sync::mpsc::channel();
    let lines = lines(WINDOWS_1251.encode(&text).0).on_doubt(move |it| sender.send(it).unwrap());
    assert!(lines.map(|line| line.unwrap().text).eq(text.lines()));
    let doubts: Vec<_> = doubts.iter().map(|doubt| doubt.to_string()).collect();
    assert_eq!(doubts, ["file:1: the file is not UTF-8, and is read as windows-1251"]);
}

#[test]
fn signs_in_windows_1252_leave_the_moves_alone() {
    for moves in [
        "1. e4\u{a0}e5 2. Nf3 Nc6 3. Bb5 a6",
        "1. e4 e5± 2. Nf3² Nc6 ³ 3. Bb5µ (¹3. Bc4©) a6 ½–½",
        "1. e4 {better ±} e5 {²} 2. Nf3 {±} Nc6 {½} 3. Bb5 {µ} a6",
        "1. e4 1…e5 2. Ng1–f3 N×c6 3. Bb5† a6",
    ] {
        let read = game(lines(WINDOWS_1252.encode(moves).0));
        assert_eq!((read.moves().count(), &read), (6, &game(lines(moves))), "{moves}");
    }
}

#[test]
fn utf_8_that_is_cut_off_inside_a_character_is_still_utf_8() {
    let text = "Hübner\nLjubojević".as_bytes();
    assert_eq!(lines(&text[..text.len() - 1]).next().unwrap().unwrap().text, "Hübner");
}
