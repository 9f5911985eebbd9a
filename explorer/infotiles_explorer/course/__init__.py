"""The course: its front page, lessons and hands-on figures, served or written as a static site."""
