"""The arm, the table and their flaws, in MuJoCo."""
