//! Works out which results, in the several parts of one project, belong to the same student.
//!
//! Students are matched as they are with a roster: by any id that both parts know, and otherwise by
//! name. A student who cannot be matched with certainty gets no mark, because a part that was
//! wrongly treated as missing would count as zero.

use super::export::authors::AMBIGUOUS;
use super::matching::{PersonIndex, PersonMatch};
use super::roster::Roster;
use super::site::{CourseSite, DownloadIds};
use super::{export, sites};
use crate::results::{CoursePlatform, Graded, Results, Student};
use crate::text::lowercase_alphanumerics;

/// One student of a project, and the work that they handed in for each part.
pub struct Participant<'a> {
    /// The student's name and ids, gathered from the results of every part of the project. The name
    /// under which the course site returns feedback (`Student::return_as`) comes only from the last
    /// part.
    pub student: Student,
    /// The student's result for each part, in order. `None` means that they handed in nothing for
    /// that part.
    pub work: Vec<Option<&'a Graded>>,
    /// A warning for the instructor, if some of this student's work may be listed under another
    /// student. A student with this warning gets no mark.
    pub match_problem: Option<String>,
    /// A copy of `student` without the fields that are valid in only one part. It is used for
    /// matching.
    comparable: Student,
}

/// Returns every student who handed in at least one part. The `gradebook` helps to match a student
/// whom two parts identify by different kinds of id.
pub fn participants<'a>(
    parts: &[&'a Results],
    gradebook: Option<(&Roster, &'static dyn CourseSite)>,
) -> Vec<Participant<'a>> {
    let mut all: Vec<Participant> = Vec::new();
    let last_site = parts
        .last()
        .map_or(CoursePlatform::Folder, |last| last.origin);
    for (place, results) in parts.iter().enumerate() {
        let is_last = place + 1 == parts.len();
        let keeps_site_ids = results.origin == last_site && has_lasting_ids(last_site);
        let authors = authors(results, gradebook);
        let comparable = Vec::from_iter(authors.iter().map(|(student, _)| Student {
            site_id: student.site_id.clone().filter(|_| keeps_site_ids),
            return_as: None,
            return_zipped: false,
            ..student.clone()
        }));
        let known = PersonIndex::new(all.iter().map(|known| &known.comparable));
        let matches = PersonIndex::new(&comparable).pair_with(&known);
        for (((student, graded), comparable), found) in
            authors.into_iter().zip(comparable).zip(matches)
        {
            let at = match found {
                PersonMatch::One(at) => at,
                PersonMatch::Nobody | PersonMatch::Ambiguous => {
                    all.push(Participant {
                        student: Student::default(),
                        work: vec![None; parts.len()],
                        match_problem: None,
                        comparable: Student::default(),
                    });
                    all.len() - 1
                }
            };
            if found == PersonMatch::Ambiguous {
                for other in known.find(&comparable).into_iter().chain([at]) {
                    all[other].match_problem = Some(AMBIGUOUS.into());
                }
            }
            let participant = &mut all[at];
            participant.work[place] = Some(graded);
            participant.comparable = merged(comparable, &participant.comparable);
            participant.student = match is_last {
                true => merged(student, &participant.comparable),
                false => participant.comparable.clone(),
            };
        }
    }
    flag_similar_names(&mut all);
    all
}

/// Returns whether the site gives a student the same id in every assignment. Moodle does not.
fn has_lasting_ids(site: CoursePlatform) -> bool {
    let quirks = sites::of(site).map(|site| site.quirks());
    quirks.is_some_and(|quirks| {
        quirks.download_ids == DownloadIds::InGradebook && !quirks.has_worksheets
    })
}

/// Returns each student in one part's results, paired with their result. If a gradebook is given,
/// it supplies missing ids and replaces a team by its members.
fn authors<'a>(
    results: &'a Results,
    gradebook: Option<(&Roster, &'static dyn CourseSite)>,
) -> Vec<(Student, &'a Graded)> {
    let Some((roster, site)) = gradebook else {
        let all = results.submissions.iter();
        return all
            .flat_map(|graded| graded.authors().map(move |student| (student, graded)))
            .collect();
    };
    let authors = export::authors::authors(results, site);
    let listed = roster.students_for(
        &Vec::from_iter(authors.iter().map(|author| &author.student)),
        Some(site),
    );
    let mut all = Vec::new();
    for (author, listed) in authors.into_iter().zip(listed) {
        match &listed[..] {
            [] => all.push((author.student, author.graded)),
            [one] => all.push((merged(one.clone(), &author.student), author.graded)),
            _ => all.extend(listed.into_iter().map(|member| (member, author.graded))),
        }
    }
    all
}

/// Returns `first`, with its missing fields taken from `other`. The hand-in time belongs to a
/// single part, so it is dropped.
fn merged(first: Student, other: &Student) -> Student {
    let other = other.clone();
    Student {
        name: first.name.or(other.name),
        site_id: first.site_id.or(other.site_id),
        student_id: first.student_id.or(other.student_id),
        username: first.username.or(other.username),
        email: first.email.or(other.email),
        return_as: first.return_as.or(other.return_as),
        return_zipped: first.return_zipped || other.return_zipped,
        listed_time: None,
    }
}

/// Sets `match_problem` for students who have similar names and no part in common. For example,
/// `ada` with only part 1 and `ada-quill` with only part 2 may be the same student.
fn flag_similar_names(all: &mut [Participant]) {
    let incomplete =
        Vec::from_iter((0..all.len()).filter(|&at| all[at].work.iter().any(Option::is_none)));
    let names = Vec::from_iter(
        all.iter()
            .map(|one| lowercase_alphanumerics(one.student.label())),
    );
    for &at in &incomplete {
        let may_be_the_same = |&&other: &&usize| {
            let mut parts = all[at].work.iter().zip(&all[other].work);
            parts.all(|(own, theirs)| own.is_none() || theirs.is_none())
                && !have_ids_of_one_kind(&all[at].comparable, &all[other].comparable)
                && are_similar(&names[at], &names[other])
        };
        if let Some(&other) = incomplete.iter().find(may_be_the_same) {
            let match_problem = format!(
                "this may be the same student as {}, who handed in a different part. To match \
                 them, give --gradebook, or grade every part with the same --roster",
                all[other].student.label()
            );
            all[at].match_problem.get_or_insert(match_problem);
        }
    }
}

/// Returns whether both students have an id of the same kind, such as a username. If they do, and
/// were not matched, they are certainly different people.
fn have_ids_of_one_kind(a: &Student, b: &Student) -> bool {
    let [a, b] = [a, b].map(|one| [&one.site_id, &one.student_id, &one.username, &one.email]);
    a.iter().zip(b).any(|(a, b)| a.is_some() && b.is_some())
}

/// Returns whether one name contains the other, or differs from it by one typing mistake. Names
/// with different numbers, such as `s1` and `s12`, are not similar.
fn are_similar(a: &str, b: &str) -> bool {
    const SHORTEST_PART: usize = 3;
    const SHORTEST_MISTYPED: usize = 5;
    let [digits_of_a, digits_of_b] = [a, b].map(|name| name.replace(|c: char| !c.is_numeric(), ""));
    let shortest = a.chars().count().min(b.chars().count());
    (digits_of_a == digits_of_b || digits_of_a.is_empty() || digits_of_b.is_empty())
        && ((shortest >= SHORTEST_PART && (a.contains(b) || b.contains(a)))
            || (shortest >= SHORTEST_MISTYPED && strsim::damerau_levenshtein(a, b) == 1))
}
