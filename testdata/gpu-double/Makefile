# Builds the double once, under the name of each library that it stands in for.
out := ../../target/gpu-double
names := libamdhip64.so.7 libhiprtc.so.7 libhipblas.so.3 libcuda.so.1 libnvrtc.so.13 libcublasLt.so.13

$(out)/double.so: Makefile $(wildcard *.h *.cpp)
	rm -rf '$(out)' && mkdir -p '$(out)'
	for name in $(names); do ln -s double.so '$(out)'/$$name; done
	$(CXX) -std=c++17 -O1 -Wall -Werror -shared -fPIC -DFOLDER='"$(CURDIR)"' double.cpp -o '$@.part' -ldl
	mv '$@.part' '$@'
