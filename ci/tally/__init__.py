"""The code behind ci/build, ci/series and ci/test."""
