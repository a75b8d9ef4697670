"""How large the inputs may be. Kept apart so that `--help` can state them without importing NumPy."""

MOST_CASES_IN_A_FILE = 200_000
MOST_CASE_FILE_MB = 200
MOST_ANSWERS_FILE_MB = 10
MOST_LESSON_MB = 1
MOST_STUDENTS = 2_000
MOST_LOG_MB = 500
MOST_SEED = 999_999
