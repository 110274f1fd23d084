//! Keeping a static glibc from the machine's name-service modules. They were built for another
//! glibc, and to load one can crash the program.
#![allow(unsafe_code)]

/// Leaves the services that are part of glibc itself. A directory's accounts are found with `getent`.
#[cfg(target_env = "gnu")]
pub(crate) fn load_no_name_service() {
    unsafe extern "C" {
        fn __nss_configure_lookup(
            database: *const libc::c_char,
            services: *const libc::c_char,
        ) -> libc::c_int;
    }

    for (database, services) in [
        (c"hosts", c"files dns"),
        (c"passwd", c"files"),
        (c"group", c"files"),
        (c"services", c"files"),
    ] {
        // SAFETY: <nss.h> declares it so, both texts last for ever, and no other thread runs yet.
        unsafe { __nss_configure_lookup(database.as_ptr(), services.as_ptr()) };
    }
}

#[cfg(not(target_env = "gnu"))]
pub(crate) fn load_no_name_service() {}
