"""Makes one transcript of several recognisers' opinions."""
