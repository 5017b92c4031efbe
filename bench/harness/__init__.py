"""What run.py is made of: the jobs, their inputs, the measuring, the judging, the tables and the chart."""
