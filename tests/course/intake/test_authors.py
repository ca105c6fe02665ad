import io

import pytest

from mlecourse.course.intake.authors import Author, group_by_author
from mlecourse.course.intake.uploads import Upload

ATTEMPT = "attempt_2027-03-01-10-00-00"


def authors(paths, known=()):
    uploads = [Upload(tuple(path.split("/")), 0, None, io.BytesIO) for path in paths]
    groups, ignored = group_by_author(uploads, "holder", known)
    return sorted(author.label for author in groups), ignored


LAYOUTS = {
    "a folder each": (["a/ps01.ipynb", "a/notes.txt", "b/drafts/x.ipynb"], ["a", "b"]),
    "a file each": (["a.ipynb", "a.pdf", "b.ipynb.txt", "c.zip", "007.ipynb"], ["007", *"abc"]),
    "nbgrader's": (["a/ps01/ps01.ipynb", "a/ps02/ps02.ipynb"], ["a"]),
    "wrapped": (["x/y/a/ps01.ipynb", "x/y/b/ps01.ipynb"], ["a", "b"]),
    "wrapped files": (["x/ps01_a.ipynb", "x/ps01_b.ipynb"], ["ps01_a", "ps01_b"]),
    "a class of one": (["submissions/a.ipynb"], ["a"]),
    "one student": (["a/ps01.ipynb", "a/ps01 (1).ipynb", "a/mine.ipynb"], ["a"]),
    "one nameless file": (["ps01.ipynb"], ["holder"]),
    "dated files": (
        ["ps01_2027_03_a.ipynb", "ps01_2027_03_b.ipynb"],
        ["ps01_2027_03_a", "ps01_2027_03_b"],
    ),
    "Canvas namesakes": (
        ["two_11_501_ps01.ipynb", "two_LATE_12_502_ps01-1.ipynb", "two_12_503_x.pdf"],
        ["two_11", "two_12"],
    ),
    "Canvas, posing as a classmate": (
        ["a_11_501_ps01.ipynb", "b_12_502_a_11_999_assignsubmission_file_ps01.ipynb"],
        ["a_11", "b_12"],
    ),
    "a file in a folder, posing": (["a/b_12_999_ps01.ipynb", "b/ps01.ipynb"], ["a", "b"]),
    "Moodle namesakes": (
        ["S Two_31_assignsubmission_file_/a.ipynb", "S Two_32_assignsubmission_file/a.ipynb"],
        ["S Two_31", "S Two_32"],
    ),
    "Moodle, one student": (["Zoé_31_assignsubmission_file_/a.ipynb"], ["Zoé_31"]),
    "Blackboard": (
        [f"Set_1_j_two_{ATTEMPT}.txt", f"Set_1_j_two_{ATTEMPT}_x.py", f"Set_1_k_two_{ATTEMPT}_x"],
        ["j_two", "k_two"],
    ),
    "Blackboard, numbered": (
        [f"PS_1_123_{ATTEMPT}_x.ipynb", f"PS_1_124_{ATTEMPT}_x.ipynb"],
        ["123", "124"],
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_student_is_found_once(layout):
    paths, expected = LAYOUTS[layout]
    assert authors(paths) == (expected, [])


def test_papers_beside_the_submissions_are_reported():
    assert authors(["roster.csv", "a.ipynb", "b.ipynb"]) == (["a", "b"], ["roster.csv"])


def test_a_late_blackboard_file_is_read_with_the_title_of_the_class():
    known = [Author("blackboard", "PS 1_two", "two")]
    assert authors([f"PS 1_j_two_{ATTEMPT}_x.ipynb"], known) == (["j_two"], [])
