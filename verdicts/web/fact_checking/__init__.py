"""The pages and forms that lead from a tip to a published fact-check."""
