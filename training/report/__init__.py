"""What training shows: a closing table and an HTML report."""
