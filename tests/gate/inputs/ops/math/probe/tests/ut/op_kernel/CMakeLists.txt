AddOpTestCase(probe "ascend950" "")
