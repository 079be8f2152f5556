"""What people look at: tables, progress and the review page."""
