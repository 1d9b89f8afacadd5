set(ASCSIM_PYTEST_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with NumPy, pytest and pytest-xdist")
set(ASCSIM_PYTORCH "" CACHE PATH "The environment of python/environment.yml; without it, PyTorch's tests are left out")

# One test for each file that matches. The plugin is off, since these tests make hazards and run pytest themselves.
function(ascsim_pytest_files suite pattern python)
  file(GLOB files CONFIGURE_DEPENDS ${pattern})
  foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    add_test(NAME ${suite}.${name} COMMAND ${python} -B -m pytest -p no:ascsim -p no:cacheprovider ${file})
    set_tests_properties(${suite}.${name} PROPERTIES ENVIRONMENT
      "PYTHONPATH=${PROJECT_BINARY_DIR}/share/ascsim/python-packages;ASCSIM_BUILD=${PROJECT_BINARY_DIR}")
    # CTest lists a disabled test by name.
    if(suite STREQUAL PyTorch AND NOT ASCSIM_PYTORCH)
      set_tests_properties(${suite}.${name} PROPERTIES DISABLED ON)
    endif()
  endforeach()
endfunction()

ascsim_pytest_files(Python test_*.py ${ASCSIM_PYTEST_PYTHON})
ascsim_pytest_files(PyTorch pytorch/test_*.py ${ASCSIM_PYTORCH}/bin/python3)
# That environment has the newest pytest, too.
ascsim_pytest_files(PyTorch test_plugin.py ${ASCSIM_PYTORCH}/bin/python3)
