"""What do your own data say?"""

from dashboard.data.picture import picture
from dashboard.lab import Lab
from dashboard.shell import open_page

LAB = Lab(number=10, title="Your data", question="What do your own data say?", picture=picture)

if __name__ == "__main__":
    open_page(__file__)

    # Every page loads this one for the menu, and only this one needs the table readers.
    from dashboard.data.sections.page import show_page

    show_page()
