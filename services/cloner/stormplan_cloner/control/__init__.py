"""Direct and indirect controllers for any system."""
