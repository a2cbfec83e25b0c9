//! Recognises wording that says "there is no tour", and wording that reports an error.
//!
//! A denial is a negation joined to a tour, or to finding one. Questions, promises and conditions
//! deny nothing. What is not recognised here is left to the rules for a whole submission.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

// Each list is of words without accents. A `*` stands for any ending.

const TOURS: &str = "tour tours solution* soln path paths route routes way ways walk walks \
    circuit* cycle* answer* sequence* result results journey* traversal* trip trips";
const MANY_TOURS: &str = "tours solutions paths routes ways";
/// What a program can fail to do.
const ACHIEVEMENTS: &str = "possible solvable solveable soluble feasible doable achievable \
    attainable tourable found find exist* solve solved complete completed completable finish \
    toured done succeed* successful available";
/// What it can fail to do to a tour, or to every square.
const DEEDS: &str = "have has admit* allow* contain* yield* lead* produce* give* make made get \
    generate* construct* build built compute* perform* form* visit* cover* reach* fill* travers* \
    locate* discover* achieve* do is be";
const EVERY_SQUARE: &str = "all every each whole entire full";
const NEGATIONS: &str = "not never unable fail failed fails";
const IMPOSSIBLE: &str = "impossible unsolvable unsolveable insolvable insoluble infeasible \
    unfeasible untourable nonexistent unsolved unsuccessful imposible impossivel impossibile \
    unmoglich unlosbar onmogelijk niemozliw* невозмож* imkansiz";
const FAILURE: &str = "fail failed failure";
const GOOD_NEWS: &str = "found exists complete completed success* solved congratulations done \
    finished gefunden gelost trouve* encontrad* trovat*";
/// After one of these, the rest of the sentence tells what may happen, and not what did.
const HEDGES: &str = "if whether unless otherwise either may might sometimes some when whenever \
    case say says print prints report reports tell tells display displays decide* determines \
    check checks checking note warning hint tip show shows wenn falls ob si se если";
/// With one of these, a clause is about a step of the search or about further tours.
const PASSING: &str =
    "yet far more other another further additional longer means necessarily always unique";
/// Between "no" and a tour, these show that something else is being denied.
const BREAKS: &str = "in on of for to at by from with during along the this that a was were is \
    are needed required problem* error* doubt dead move moves backtrack* repeat* square squares";
const COMPLAINTS: &str = "invalid illegal bad wrong incorrect outside bounds range must expected \
    unexpected unrecogni* unknown exceed* too ungultig* invalid* неверн* некорректн*";
const ERRORS: &str = "error* exception* panic* traceback fault abort* assert* overflow* fatal \
    usage eof terminate fehler* erreur* errore erro ошибк*";
/// Failing at one of these is no word on the tour.
const OTHER_TOPICS: &str = "file* directory folder command input memory allocat* read open parse \
    number integer argument* module class library pause cls term font option choice recognized";
const BOARD_PROMPTS: &str =
    "rows row columns cols column size dimensions width height start starting";

const FOREIGN_NEGATIONS: &str = "kein* nicht sin ningun* pas aucun* nessun* non nao nenhum* sem \
    geen niet brak nie нет не немає yok* tidak khong ingen inget ei nu nincs neexistuje δεν";
const FOREIGN_TOURS: &str = "losung* losbar moglich gefunden existiert rundreise springertour weg \
    tour solucion* posible recorrido camino existe* encontr* solution* possible parcours chemin \
    trouve* soluzion* possibile esiste percorso solucao solucoes possivel passeio caminho \
    oplossing* mogelijk rozwiaz* istnieje znaleziono решени* обход* маршрут* пут* существует \
    найден* розв* cozum* solusi ditemukan nghiem giai losning* ratkaisu* soluti* megoldas* \
    reseni λυση";
/// For scripts that put no spaces between words, and for denials of one word.
const PHRASES: &str = "无解 無解 没有解 沒有解 不存在 找不到 未找到 没有找到 无法完成 解なし 解はありません 解がありません \
    見つかりません 存在しません 不可能 없습니다 없음 불가능 bulunamad";

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| {
        entry
            .strip_suffix('*')
            .map_or(entry == word, |stem| word.starts_with(stem))
    })
}

fn any_in(list: &str, words: &[String]) -> bool {
    words.iter().any(|word| is_in(list, word))
}

/// In lower case, without accents, and with each short form of "not" written out.
fn words(text: &str) -> Vec<String> {
    let plain: String = text
        .to_lowercase()
        .nfd()
        .filter(|&c| !is_combining_mark(c))
        .collect();
    let plain = plain.replace("n't", " not").replace("'s", "");
    let words = plain
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    words.map(|word| spelled_out(word).to_owned()).collect()
}

fn spelled_out(word: &str) -> &str {
    if is_in(
        "cannot cant couldnt doesnt didnt isnt wasnt wont dont",
        word,
    ) {
        "not"
    } else {
        word
    }
}

/// Whether a sentence says that there is no tour.
pub fn is_denial(sentence: &str) -> bool {
    if sentence.ends_with('?') {
        return false;
    }
    if let Some(at) = sentence.rfind([':', '=', '?']) {
        let (label, value) = (words(&sentence[..at]), words(&sentence[at..]));
        if matches!(&value[..], [word] if is_in("0 no none false null nil", word))
            && !any_in("no not", &label)
        {
            return is_denying_value(&label, &value[0]);
        }
    }
    let lower = sentence.to_lowercase();
    if PHRASES.split(' ').any(|phrase| lower.contains(phrase)) {
        return !["如果", "是否", "場合", "文件"]
            .iter()
            .any(|hedge| lower.contains(hedge));
    }
    let clauses = sentence
        .split([',', ';', '(', ')', '—'])
        .flat_map(|part| part.split(" - "));
    let clauses: Vec<Vec<String>> = clauses.map(words).collect();
    if clauses
        .iter()
        .skip(1)
        .filter_map(|words| words.first())
        .any(|word| is_in("backtracking retrying", word))
    {
        return false;
    }
    for words in &clauses {
        let hedge = words.iter().position(|word| is_in(HEDGES, word));
        let is_condition = words.iter().any(|word| word == "if");
        if !is_condition && clause_denies(words, hedge.unwrap_or(words.len())) {
            return true;
        }
        if hedge.is_some() {
            return false;
        }
    }
    matches!(&words(sentence)[..], [word] if is_in("no none nope false", word))
}

/// Such as `Tours counted: 0` or `"solvable": false`.
fn is_denying_value(label: &[String], value: &str) -> bool {
    if any_in(
        "closed circuit again another show print length time dead fail*",
        label,
    ) || any_in(IMPOSSIBLE, label)
    {
        return false;
    }
    if value == "0" {
        return any_in(MANY_TOURS, label)
            || label == ["found"]
            || (any_in(TOURS, label) && any_in("count found", label));
    }
    // After a prompt for the board, the word is the program's whole answer.
    [TOURS, ACHIEVEMENTS, BOARD_PROMPTS, "success"]
        .iter()
        .any(|list| any_in(list, label))
}

/// Whether a denial begins among the first `certain` words.
fn clause_denies(words: &[String], certain: usize) -> bool {
    let names_tour = any_in(TOURS, words);
    let is_plain = (names_tour && any_in("no", words)) || any_in("solv*", words);
    let advice = words
        .iter()
        .position(|word| word == "try")
        .unwrap_or(words.len());
    if any_in(PASSING, &words[..advice]) || (any_in(OTHER_TOPICS, words) && !is_plain) {
        return false;
    }
    let is_about_a_move =
        !names_tour && any_in("move moves step jump", words) && !any_in(EVERY_SQUARE, words);
    (0..certain).any(|at| {
        let (before, word, after) = (&words[..at], words[at].as_str(), &words[at + 1..]);
        let near = &after[..after.len().min(5)];
        let is_option = before.last().is_some_and(|word| is_in("or for", word));
        if is_about_a_move
            || is_option
            || any_in("not never no nothing", &before[at.saturating_sub(2)..])
        {
            false
        } else if is_in("no 0 zero without", word) {
            denies_a_tour(near) && (word != "0" || any_in(MANY_TOURS, &near[..near.len().min(3)]))
        } else if is_in("none nothing", word) {
            any_in("found exist* possible work*", near) || any_in("is are found", before)
        } else if is_in(IMPOSSIBLE, word) {
            !any_in("size square position value", &near[..near.len().min(1)])
        } else if is_in(FAILURE, word) && after.first().is_none_or(|next| next != "to") {
            words.len() == 1 || any_in("tour search", before)
        } else if is_in(NEGATIONS, word) {
            !any_in(IMPOSSIBLE, near)
                && !any_in("fail* hard difficult", near)
                && denies_a_deed(words, near, names_tour)
        } else {
            is_in(FOREIGN_NEGATIONS, word)
                && any_in(FOREIGN_TOURS, words)
                && !any_in("geschlossen ferme cerrado", words)
        }
    })
}

/// Whether the words after "no" name a tour.
fn denies_a_tour(near: &[String]) -> bool {
    let found = near
        .iter()
        .take_while(|word| is_in("finding a", word))
        .count();
    let mut named = near[found..].iter().take_while(|word| !is_in(BREAKS, word));
    named.any(|word| {
        is_in(TOURS, word) || is_in(FOREIGN_TOURS, word) || word == "luck" || word == "success"
    })
}

fn denies_a_deed(clause: &[String], near: &[String], names_tour: bool) -> bool {
    let is_about_closing = any_in("closed reentrant entrant", near) && !any_in("find found", near);
    let is_about_a_square =
        !names_tour && any_in("exist*", near) && any_in("square position point cell", clause);
    if is_about_closing || is_about_a_square || any_in("time", near) {
        return false;
    }
    any_in(ACHIEVEMENTS, near)
        || (any_in("tour tours solution*", near) && !any_in("in on during of", near))
        || (any_in(DEEDS, near) && any_in(EVERY_SQUARE, clause) && !any_in("twice again", near))
        || (names_tour
            && near.first().is_some_and(|word| word == "be")
            && any_in(DEEDS, &near[1..]))
        || (names_tour && near.first().is_some_and(|word| is_in("start begin", word)))
        || (any_in(DEEDS, near) && any_in(TOURS, near))
}

/// Whether a sentence says that the knight got stuck, and that nothing more will be tried.
pub fn says_stuck(sentence: &str) -> bool {
    let words = words(sentence);
    let is_unsure = [
        HEDGES,
        PASSING,
        "no not never times back* retry* try* undo*",
    ]
    .iter()
    .any(|list| any_in(list, &words));
    any_in("stuck trapped", &words) && !is_unsure && !sentence.contains(['?', ':', '='])
}

/// Whether a sentence that is no denial says outright that a tour was found.
pub fn says_found(sentence: &str) -> bool {
    let words = words(sentence);
    let is_lesser = any_in("longest best partial no not only", &words)
        || any_in(PASSING, &words)
        || any_in(HEDGES, &words)
        || sentence.contains(['?', ':']);
    any_in("tour solution", &words) && any_in("found exists", &words) && !is_lesser
}

/// Whether a sentence tells of success, or only that the work is over, with nothing in it to deny a
/// tour.
pub fn is_good_news(sentence: &str) -> bool {
    let words = words(sentence);
    let is_negative = [
        NEGATIONS,
        FOREIGN_NEGATIONS,
        "no none nothing without zero 0 only",
    ]
    .iter()
    .any(|list| any_in(list, &words));
    any_in(GOOD_NEWS, &words) && !is_negative
}

/// Whether a sentence reports an error, or refuses the input.
pub fn is_error(sentence: &str) -> bool {
    let words = words(sentence);
    let is_negative = any_in("no not unable fail*", &words);
    !sentence.ends_with('?')
        && (any_in(ERRORS, &words)
            || words
                .iter()
                .any(|word| word.ends_with("error") || word.ends_with("exception"))
            || (any_in(COMPLAINTS, &words) && !any_in("turns", &words))
            || (is_negative
                && (any_in(OTHER_TOPICS, &words) || any_in("valid allowed supported", &words)))
            || ["off the board", "not on the board"]
                .iter()
                .any(|phrase| words.join(" ").contains(phrase)))
}

/// Whether a sentence is a prompt for the size or the start.
pub fn asks_for_board(sentence: &str) -> bool {
    let words = words(sentence);
    (sentence.ends_with([':', '?', '>']) || any_in("enter type", &words))
        && any_in(BOARD_PROMPTS, &words)
        && !any_in("again another new different", &words)
}

/// Whether the line goes on with no more than a value for the label before it, such as `0` or
/// `false`.
pub fn is_bare_value(rest: &str) -> bool {
    const LONGEST: usize = 12;
    let line = &rest[..rest.floor_char_boundary(LONGEST)];
    let Some(end) = line
        .find(['\n', ',', '}'])
        .or((line.len() == rest.len()).then_some(line.len()))
    else {
        return false;
    };
    let value = line[..end].trim_matches([' ', '\t', '.', '!']);
    (!value.is_empty() && value.bytes().all(|byte| byte.is_ascii_digit()))
        || ["no", "none", "false", "null", "nil"]
            .iter()
            .any(|word| value.eq_ignore_ascii_case(word))
}
