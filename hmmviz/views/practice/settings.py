"""The settings that both of Practice's tabs use."""

from hmmviz.teaching.exercises import TASKS
from hmmviz.views.core.settings import Choice, declare

TASK_NAMES = {task: name for task, (name, _) in TASKS.items()}
TABS = {"check": "Check my work", "exercises": "Exercises"}

TAB = declare(Choice(key="practice.tab", label="Show", options=TABS, lapses_with=()))
TASK = declare(Choice(key="practice.task", label="Task", options=TASK_NAMES))
