from cbsim.contests.arena_result import ArenaSums, Performance

__all__ = ["ArenaSums", "Performance"]
