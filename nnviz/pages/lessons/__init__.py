"""The Lessons page, the panel beside a lesson, the lesson editor and handouts."""
