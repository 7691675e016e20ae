"""Exercises: the tables to fill in, the checking of a student's answers, hints and fresh problems."""

from hmmstudio.teaching.practice.checking import Mark, Report, Verdict, check
from hmmstudio.teaching.practice.exercises import EXERCISES, TITLES, Exercise, Practice, question_of, why_not
from hmmstudio.teaching.practice.hints import STAGES, hidden_by, hint, plain_name
from hmmstudio.teaching.practice.sheets import Blanks, Heading, sheet

__all__ = [
    "EXERCISES",
    "STAGES",
    "TITLES",
    "Blanks",
    "Exercise",
    "Heading",
    "Mark",
    "Practice",
    "Report",
    "Verdict",
    "check",
    "hidden_by",
    "hint",
    "plain_name",
    "question_of",
    "sheet",
    "why_not",
]
